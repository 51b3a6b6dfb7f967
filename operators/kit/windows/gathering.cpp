#include "operators/kit/windows/gathering.h"

#include <algorithm>

#include "operators/kit/windows/merging_slider.h"
#include "operators/kit/windows/pane_windows.h"
#include "operators/kit/windows/session_bolt.h"

namespace storm {
namespace {

class SummarizedSessions final : public SessionBolt {
 public:
  SummarizedSessions(const Gathering& gathering, std::unique_ptr<Summarizer> summarizer, Context& context)
      : SessionBolt(gathering.keyed, *gathering.window, gathering_layout(gathering, *summarizer), context),
        gathering_(gathering),
        summarizer_(std::move(summarizer)) {}

  Coroutine process(Rows rows, Output& out) override {
    if (gathering_.is_cleared_by(rows)) clear_sessions();
    if (gathering_.feeds[rows.input()] == Gathering::Feed::Signals) co_return;
    rows = summarizer_->prepare(rows);
    for (size_t row = 0; row < rows.size(); ++row) {
      const Rows sound = rows.part(row, summarizer_->count_sound(rows.part(row, rows.size())));
      if (sound.size() > 0) co_await SessionBolt::process(sound, out);
      row += sound.size();
      if (row < rows.size()) summarizer_->reject(rows.part(row, 1));
    }
  }

  void save(StateWriter& state) override {
    summarizer_->save(state);
    SessionBolt::save(state);
  }

  void restore(StateReader& state) override {
    summarizer_->restore(state);
    SessionBolt::restore(state);
  }

 private:
  std::span<const Value> keys_of(const Rows& rows, size_t /*side*/) override {
    return summarizer_->keys_of(rows);
  }

  void add(KeyStates& states, const Rows& rows, size_t /*side*/, std::span<const uint32_t> ids) override {
    summarizer_->add(states, rows, ids);
  }

  Coroutine emit(Scope session, const Value& key, const KeyStates& states, uint32_t id,
                 Output& out) override {
    return summarizer_->emit_key(session, key, states, id, out);
  }

  const Gathering& gathering_;
  std::unique_ptr<Summarizer> summarizer_;
};

Gathering::Feed feed_of(const Input& input) {
  if (input.signals) return Gathering::Feed::Signals;
  return input.combined ? Gathering::Feed::Partials : Gathering::Feed::Tuples;
}

}  // namespace

Gathering::Gathering(const Planning& planning, bool running)
    : window(plan_window(planning)),
      inherits_windows(!planning.options().has("window") && !running && planning.input_is_windowed()),
      feeds(collect(planning.inputs(), feed_of)),
      action(planning.signal_field("action")),
      keyed{.sides = Side::of_inputs(planning),
            .time = window ? window->time : std::nullopt,
            .sets_timers = true,
            .memory = plan_memory(planning)} {}

bool Gathering::is_cleared_by(const Rows& rows) const {
  const auto clears = [](const Value& value) { return value.is_text() && value.as_text() == "refreshCache"; };
  return feeds[rows.input()] == Feed::Signals && std::ranges::any_of(rows.column(action), clears);
}

std::unique_ptr<Slider> Summarizer::make_slider() {
  return std::make_unique<MergingSlider>(*this);
}

KeyedStore::Layout gathering_layout(const Gathering& gathering, Summarizer& summarizer) {
  const auto is_scope = [&gathering](Scope scope) {
    if (!gathering.window) return gathering.inherits_windows || scope == Scope();
    return scope.start != kBeforeAllTime && scope.start < scope.end && scope.end != kAfterAllTime;
  };
  return {std::bind_front(&Summarizer::make_states, &summarizer),
          std::bind_front(&Summarizer::is_key, &summarizer),
          std::bind_front(&Summarizer::inherits, &summarizer), is_scope,
          SpilledTables::Layout{gathering.windowed(), summarizer.orders_keys()}};
}

std::unique_ptr<Bolt> make_gathering_bolt(const Gathering& gathering, std::unique_ptr<Summarizer> summarizer,
                                          Context& context) {
  if (gathering.has_sessions())
    return std::make_unique<SummarizedSessions>(gathering, std::move(summarizer), context);
  return std::make_unique<PaneWindows>(gathering, std::move(summarizer), context);
}

}  // namespace storm
