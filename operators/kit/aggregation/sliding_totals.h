#pragma once

#include <deque>

#include "operators/kit/aggregation/totals.h"

namespace storm {

/// The totals of a window that moves over closed panes, each a table of Totals: see Slider.
class SlidingTotals {
 public:
  explicit SlidingTotals(std::span<const Computation> computations) : computations_(computations) {
    rebuild();
  }

  void enter(const StateTable& pane);
  void leave();

  /// The numbers of the keys that are in some pane. They are valid until it is next called.
  Buffer<uint32_t> present();
  std::span<const Value> keys() const { return keys_.keys(); }
  const Results& results(size_t index) const { return *aggregators_[index]; }
  size_t bytes() const;

 private:
  struct Pane {
    const StateTable* table;
    /// Its keys' numbers in the window.
    Buffer<uint32_t> ids;
  };

  void add(Pane& pane);
  void rebuild();

  std::span<const Computation> computations_;
  KeyTable keys_;
  std::vector<std::unique_ptr<SlidingAggregator>> aggregators_;
  std::deque<Pane> panes_;
  /// By key: the panes that have it.
  Buffer<uint32_t> uses_;
  size_t present_keys_ = 0;
};

}  // namespace storm
