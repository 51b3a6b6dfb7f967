#pragma once

#include <deque>
#include <optional>

#include "operators/kit/aggregation/totals.h"

namespace storm {

/// The totals of a window that moves over closed panes. Counts are kept up by adding the pane that enters
/// and taking away the one that leaves. What cannot be taken away is merged again from the panes.
class SlidingTotals {
 public:
  explicit SlidingTotals(std::span<const Computation> computations)
      : computations_(computations), totals_(computations) {}

  /// Panes enter in the order of their ends. One that `stays` never leaves, and so is not kept.
  void enter(int64_t end, Totals pane, bool stays);
  /// Lets the panes that end by this time leave.
  void leave(int64_t time);

  void save(ByteWriter& state) const;
  /// `last_end` is that of the last window that was given. It is absent if panes stay.
  void restore(ByteReader& state, const KeyColumns& columns, std::optional<int64_t> last_end);

  bool empty() const { return present_keys_ == 0; }
  const Totals& totals() const { return totals_; }
  /// The keys that are in some pane of the window. The totals may still hold others.
  Buffer<uint32_t> present() const;

 private:
  struct Pane {
    int64_t end;
    Totals totals;
    /// Its keys' numbers in the window's totals.
    Buffer<uint32_t> ids;
  };

  Buffer<uint32_t> add(const Totals& pane);
  void rebuild();

  std::span<const Computation> computations_;
  Totals totals_;
  std::deque<Pane> panes_;
  /// By key: the panes that have it.
  Buffer<uint64_t> uses_;
  size_t present_keys_ = 0;
};

}  // namespace storm
