#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tuple/value.h"

namespace storm {

/// Counts numbers for their percentiles, in bounded memory and whatever their order.
///
/// It is exact up to kMostExact different ones. Past that it counts them in buckets that span less than 0.8%
/// both of their value and of the spread of all. The least of a bucket stands for it, so a result is always a
/// number that occurred.
class Percentiles {
 public:
  static constexpr size_t kMostExact = 1000;

  /// An int, or a float that is not NaN.
  void add(const Value& number);
  [[gnu::always_inline]] void prefetch(const Value& /*number*/) const {
    for (size_t quarter = 1; quarter < 4; ++quarter)
      __builtin_prefetch(buckets_.data() + buckets_.size() * quarter / 4);
  }
  void merge(const Percentiles& other);

  /// By the nearest rank; null if there are no numbers.
  Value at(double percent) const;

  void save(std::string& out) const;
  static Percentiles restore(std::string_view bytes);
  size_t extra_bytes() const { return buckets_.size() * sizeof(Bucket); }

 private:
  friend class SlidingPercentiles;

  /// It holds every int and every float exactly.
  using Number = long double;

  struct Bucket {
    Number least;
    int64_t count;
    /// Rounded, which is quicker to compare.
    double near_least = static_cast<double>(least);
  };

  /// Where the bucket of this number begins. Buckets only ever widen, by merging.
  Number floor_of(Number number) const;
  double scale_of_spread() const;
  void coarsen();
  /// Merges the buckets that have come to share their floor.
  void coalesce();

  /// Ascending.
  std::vector<Bucket> buckets_;
  Number greatest_ = 0;
  /// The greatest power of two in the spread, once it is no longer exact; else 0.
  double scale_ = 0;
};

/// Of the panes in a sliding window, each as its buckets have it. It moves a cursor from one result to the
/// next, so that none takes a pass over all numbers.
class SlidingPercentiles {
 public:
  SlidingPercentiles() = default;
  SlidingPercentiles(SlidingPercentiles&&) = default;

  void merge(const Percentiles& pane) { add(pane, 1); }
  void retract(const Percentiles& pane) { add(pane, -1); }
  Value at(double percent) const;
  size_t extra_bytes() const { return counts_.size() * kNodeBytes; }

 private:
  using Counts = std::map<Percentiles::Number, int64_t>;
  static constexpr size_t kNodeBytes = 80;

  void add(const Percentiles& pane, int64_t sign);
  void add(Percentiles::Number number, int64_t count);

  Counts counts_;
  int64_t total_ = 0;
  /// Unless there are no numbers: at one of them, with the count of those before it.
  mutable Counts::const_iterator cursor_;
  mutable int64_t before_ = 0;
};

}  // namespace storm
