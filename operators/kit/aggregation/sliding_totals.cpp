#include "operators/kit/aggregation/sliding_totals.h"

#include "engine/api/saved_time.h"

namespace storm {

void SlidingTotals::enter(int64_t end, Totals pane, bool stays) {
  Buffer<uint32_t> ids = add(pane);
  if (!stays) panes_.push_back({end, std::move(pane), std::move(ids)});
}

Buffer<uint32_t> SlidingTotals::add(const Totals& pane) {
  Buffer<uint32_t> ids = totals_.merge(pane);
  uses_.resize(totals_.size(), 0);
  for (const uint32_t id : ids) present_keys_ += uses_[id]++ == 0 ? 1 : 0;
  return ids;
}

void SlidingTotals::leave(int64_t time) {
  std::vector<bool> stale(totals_.width());
  for (; !panes_.empty() && panes_.front().end <= time; panes_.pop_front()) {
    const Pane& pane = panes_.front();
    for (const uint32_t id : pane.ids) present_keys_ -= --uses_[id] == 0 ? 1 : 0;
    for (size_t i = 0; i < stale.size(); ++i)
      stale[i] = !totals_.aggregator(i).retract(pane.totals.aggregator(i), pane.ids);
  }
  // A table cannot forget single keys, so it is made anew once most of them have left.
  if (totals_.size() > 2 * present_keys_) {
    rebuild();
    return;
  }
  for (size_t i = 0; i < stale.size(); ++i) {
    if (!stale[i]) continue;
    Aggregator& aggregator = totals_.aggregator(i);
    aggregator.resize(0);
    aggregator.resize(totals_.size());
    for (const Pane& pane : panes_) aggregator.merge(pane.totals.aggregator(i), pane.ids);
  }
}

void SlidingTotals::rebuild() {
  totals_ = Totals(computations_);
  uses_.clear();
  present_keys_ = 0;
  for (Pane& pane : panes_) pane.ids = add(pane.totals);
}

void SlidingTotals::save(ByteWriter& state) const {
  state.put_count(panes_.size());
  for (const Pane& pane : panes_) {
    state.put_int(pane.end);
    pane.totals.save(state);
  }
  const bool of_panes_that_stay = panes_.empty() && !empty();
  state.put_flag(of_panes_that_stay);
  if (of_panes_that_stay) totals_.save(state);
}

void SlidingTotals::restore(ByteReader& state, const KeyColumns& columns, std::optional<int64_t> last_end) {
  const auto read_totals = [&] {
    Totals totals(computations_);
    totals.restore(state, columns);
    ByteReader::require(totals.size() > 0);
    return totals;
  };
  for (size_t count = state.length(); count > 0; --count) {
    const int64_t end = saved_finite_time(state);
    ByteReader::require(last_end && end <= *last_end);
    enter(end, read_totals(), false);
  }
  if (!state.flag()) return;
  ByteReader::require(!last_end);
  add(read_totals());
}

Buffer<uint32_t> SlidingTotals::present() const {
  Buffer<uint32_t> ids;
  ids.resize(uses_.size() + 1);
  size_t count = 0;
  for (uint32_t id = 0; id < uses_.size(); ++id) {
    ids[count] = id;
    count += uses_[id] > 0 ? 1 : 0;
  }
  ids.resize(count);
  return ids;
}

}  // namespace storm
