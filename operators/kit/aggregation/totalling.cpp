#include "operators/kit/aggregation/totalling.h"

#include <numeric>

#include "engine/api/saved_time.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/aggregation/sliding_totals.h"
#include "operators/kit/windows/panes.h"

namespace storm {

class Totalling::Sliding final : public Slider {
 public:
  explicit Sliding(Totalling& owner) : owner_(owner), totals_(owner.computations_) {}

  void enter(const StateTable& pane) override {
    owner_.look_alikes_.show(pane.keys());
    totals_.enter(pane);
  }
  void leave() override { totals_.leave(); }
  size_t bytes() const override { return totals_.bytes(); }

  Coroutine emit(Scope window, Output& out) override {
    Buffer<uint32_t> ids = totals_.present();
    std::vector<const Results*> results(owner_.computations_.size());
    for (size_t i = 0; i < results.size(); ++i) results[i] = &totals_.results(i);
    return owner_.emit(window, totals_.keys(), std::move(results), std::move(ids), out);
  }

 private:
  Totalling& owner_;
  SlidingTotals totals_;
};

Totalling::Totalling(const Aggregation& aggregation, Context& context)
    : aggregation_(aggregation),
      context_(context),
      computations_(computations_of_task(aggregation.computations, context)),
      key_(aggregation.by),
      look_alikes_(aggregation.by, context),
      row_((aggregation.gathering.windowed() ? kWindowFields : 0) + key_.width() + computations_.size()) {
  if (!aggregation.derivation.columns.empty()) derived_.emplace(aggregation.derivation, context);
}

std::unique_ptr<Slider> Totalling::make_slider() {
  return std::make_unique<Sliding>(*this);
}

Rows Totalling::prepare(const Rows& given) {
  if (are_partials(given)) return given;
  const Rows rows = derived_ ? derived_->extend(given, aggregation_.inputs[given.input()]) : given;
  for (const Computation& computation : computations_) {
    if (!computation.order) continue;
    computation.order->survey(rows.column(*computation.field),
                              [&](size_t row) { return context_.place_of(rows.origin(row)); });
  }
  return rows;
}

size_t Totalling::count_sound(const Rows& rows) const {
  size_t count = rows.size();
  for (const Computation& computation : computations_) {
    if (are_partials(rows) || !computation.field || !computation.may_reject()) continue;
    const std::span<const Value> values = rows.column(*computation.field);
    size_t at = 0;
    const bool takes_floats = computation.function != Function::Weigh;
    while (at < count && (values[at].is_int() || (takes_floats && values[at].is_float()) ||
                          !computation.objection(values[at])))
      ++at;
    count = at;
  }
  return count;
}

void Totalling::add(KeyStates& states, const Rows& rows, std::span<const uint32_t> ids) {
  auto& totals = static_cast<Totals&>(states);
  const size_t first_state = row_.size() - computations_.size();
  for (size_t i = 0; i < computations_.size(); ++i) {
    const std::optional<FieldRef>& field = computations_[i].taken();
    if (are_partials(rows)) {
      totals.aggregator(i).restore(rows.column(first_state + i), ids);
    } else {
      totals.aggregator(i).add(field ? rows.column(*field) : std::span<const Value>(), ids);
    }
  }
}

std::span<Value> Totalling::begin_row(Scope window, const Value& key) {
  const std::span<Value> rest = aggregation_.gathering.windowed() ? put_bounds(window, row_) : row_;
  key_.split(key, rest);
  return rest.subspan(key_.width());
}

Coroutine Totalling::emit(Scope window, const StateTable& keys, Output& out) {
  look_alikes_.show(keys.keys());
  Buffer<uint32_t> ids;
  ids.resize(keys.size());
  std::iota(ids.begin(), ids.end(), 0);
  std::vector<const Results*> results(computations_.size());
  for (size_t i = 0; i < results.size(); ++i) results[i] = &keys.states<Totals>().aggregator(i);
  return emit(window, keys.keys(), std::move(results), std::move(ids), out);
}

Coroutine Totalling::emit(Scope window, std::span<const Value> keys, std::vector<const Results*> results,
                          Buffer<uint32_t> ids, Output& out) {
  if (aggregation_.top) {
    tops_.try_emplace(window, *aggregation_.top, key_).first->second.add(keys, *results.front(), ids);
    co_return;
  }
  for (const uint32_t id : ids) {
    std::ranges::transform(results, begin_row(window, keys[id]).begin(),
                           [&](const Results* each) { return each->result(id); });
    out.stream().emit(row_);
    if (out.full()) co_await out.room();
  }
}

Coroutine Totalling::end_windows(Output& out) {
  for (auto& [window, top] : tops_) {
    for (const TopCounts::Entry& entry : top.sorted()) {
      begin_row(window, entry.key).front() = Value::of_int(entry.count);
      out.stream().emit(row_);
      if (out.full()) co_await out.room();
    }
  }
  tops_.clear();
}

Coroutine Totalling::emit_key(Scope window, const Value& key, const KeyStates& states, uint32_t id,
                              Output& out) {
  look_alikes_.show({&key, 1});
  const std::span<Value> results = begin_row(window, key);
  for (size_t i = 0; i < results.size(); ++i)
    results[i] = static_cast<const Totals&>(states).aggregator(i).result(id);
  out.stream().emit(row_);
  return {};
}

Coroutine Totalling::emit_for_nothing(Output& out) {
  if (key_.width() > 0) return {};
  Totals totals(computations_);
  totals.resize(1);
  return emit_key({}, Value::of_text(""), totals, 0, out);
}

void Totalling::emit_partial(Scope pane, const StateTable& keys, uint32_t id, Emitter& stream) {
  saved_.clear();
  keys.states().save(id, saved_);
  std::string_view saved = saved_;
  for (Value& state : begin_row(pane, keys.key(id))) state = unpack(saved);
  stream.emit(row_);
}

void Totalling::save(StateWriter& state) {
  for (const Computation& computation : computations_) UntypedOrder::save(computation.order.get(), state);
}

void Totalling::restore(StateReader& state) {
  for (const Computation& computation : computations_) UntypedOrder::restore(computation.order.get(), state);
}

// The open panes, those of a sliding window, and running totals.
Summarizer::Position Totalling::restore_version_1(StateReader& state, KeyedStore& store) {
  const std::optional<WindowPlan>& window = aggregation_.gathering.window;
  const Position position{saved_time(state), saved_time(state)};
  const auto is_scope = gathering_layout(aggregation_.gathering, *this).is_scope;
  const auto read_into = [&](Scope scope) {
    ByteReader::require(is_scope(scope));
    read_version_1_totals(state, key_, store.table(scope));
  };
  const auto has_closed = [&](WindowSpec::Shape shape) {
    return window && window->shape == shape && position.end != kBeforeAllTime &&
           position.end != kAfterAllTime;
  };
  for (size_t count = state.length(); count > 0; --count) read_into({saved_time(state), saved_time(state)});
  for (size_t count = state.length(); count > 0; --count) {
    const int64_t end = saved_finite_time(state);
    ByteReader::require(has_closed(WindowSpec::Shape::Fixed) && end <= position.end);
    read_into({end, end - window->slide});
    if (end <= window->start_of(position.end + window->slide)) store.drop_first();
  }
  if (state.flag()) {
    ByteReader::require(has_closed(WindowSpec::Shape::Running));
    read_into({position.end, position.end - window->slide});
  }
  return position;
}

}  // namespace storm
