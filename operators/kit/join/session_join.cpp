#include "operators/kit/join/session_join.h"

#include "operators/kit/join/join_keys.h"
#include "operators/kit/join/kept_rows.h"
#include "operators/kit/windows/session_bolt.h"

namespace storm {
namespace {

struct SessionJoinConfig : CoGroupPlan {
  KeyedPlan keyed;
};

class SessionJoin final : public SessionBolt {
 public:
  SessionJoin(const SessionJoinConfig& config, Context& context)
      : SessionBolt(
            config.keyed, *config.window,
            RowsByKey::layout(config.join, [](const Value& key) { return key.is_text() || key.is_null(); }),
            context),
        config_(config),
        keys_(config.join, context),
        groups_(config.join, config.join.memory / context.task_count(), config.spill_threshold,
                *StateFiles::of(context).spilled),
        joiner_(config.joiner.make(config.join, config.streams, *StateFiles::of(context).spilled, context)) {}

  void save(StateWriter& state) override {
    keys_.save(state);
    SessionBolt::save(state);
  }

  void restore(StateReader& state) override {
    keys_.restore(state);
    SessionBolt::restore(state);
  }

 private:
  std::span<const Value> keys_of(const Rows& rows, size_t side) override { return keys_.of(rows, side); }

  void add(KeyStates& states, const Rows& rows, size_t side, std::span<const uint32_t> ids) override {
    for (size_t row = 0; row < ids.size(); ++row) {
      if (table().key(ids[row]).is_null()) continue;
      static_cast<RowsByKey&>(states).change_side(
          ids[row], side, [&](KeptRows& kept) { kept.add({now(), false, KeptRows::pack_row(rows, row)}); });
    }
  }

  Coroutine emit(Scope session, const Value& key, const KeyStates& states, uint32_t id,
                 Output& out) override {
    for (size_t side = 0; side < config_.join.sides.size() && key.is_text(); ++side) {
      const size_t width = config_.join.sides[side].schema.size();
      std::vector<Value> values(width + (config_.joiner.needs_origins ? 1 : 0),
                                row_codec::value_of(Origin()));
      for (auto rows = static_cast<const RowsByKey&>(states).rows_of(id, side); !rows.empty();
           rows.pop_front()) {
        KeptRows::unpack_row(rows.front(), std::span(values).first(width));
        row_codec::Writer(values).write(key, 0, groups_.sorter(side));
      }
    }
    groups_.sort();
    const std::array bounds = {Value::of_int(session.start), Value::of_int(session.end)};
    co_await joiner_->join(groups_, bounds, out);
    context_.count_spilled(groups_.take_spilled());
  }

  const SessionJoinConfig& config_;
  JoinKeys keys_;
  /// Of the session that is being joined.
  KeyGroups groups_;
  std::unique_ptr<Joiner> joiner_;
};

}  // namespace

BoltFactory session_join_tasks(CoGroupPlan plan) {
  KeyedPlan keyed{.sides = keyed_sides(plan.join),
                  .time = plan.window->time,
                  .sets_timers = true,
                  .memory = plan.join.memory};
  return tasks_of<SessionJoin>(SessionJoinConfig{std::move(plan), std::move(keyed)});
}

}  // namespace storm
