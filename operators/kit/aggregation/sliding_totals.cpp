#include "operators/kit/aggregation/sliding_totals.h"

namespace storm {

void SlidingTotals::enter(const StateTable& pane) {
  add(panes_.emplace_back(Pane{&pane}));
}

void SlidingTotals::add(Pane& pane) {
  pane.ids.resize(pane.table->size());
  keys_.intern(pane.table->keys(), pane.ids.data());
  uses_.resize(keys_.size(), 0);
  for (const uint32_t id : pane.ids) present_keys_ += uses_[id]++ == 0 ? 1 : 0;
  for (size_t i = 0; i < aggregators_.size(); ++i) {
    aggregators_[i]->resize(keys_.size());
    aggregators_[i]->enter(pane.table->states<Totals>().aggregator(i), pane.ids);
  }
}

void SlidingTotals::leave() {
  const Pane& pane = panes_.front();
  for (const uint32_t id : pane.ids) present_keys_ -= --uses_[id] == 0 ? 1 : 0;
  for (size_t i = 0; i < aggregators_.size(); ++i)
    aggregators_[i]->leave(pane.table->states<Totals>().aggregator(i), pane.ids);
  panes_.pop_front();
}

void SlidingTotals::rebuild() {
  keys_ = KeyTable();
  aggregators_ = collect(computations_, make_sliding_aggregator);
  uses_.clear();
  present_keys_ = 0;
  for (Pane& pane : panes_) add(pane);
}

Buffer<uint32_t> SlidingTotals::present() {
  // A table cannot forget single keys, so it is made anew once most of them have left.
  if (keys_.size() > 2 * present_keys_) rebuild();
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

size_t SlidingTotals::bytes() const {
  size_t bytes = keys_.bytes() + uses_.size() * sizeof(uint32_t);
  for (const auto& aggregator : aggregators_) bytes += aggregator->bytes();
  return bytes;
}

}  // namespace storm
