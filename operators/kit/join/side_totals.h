#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/kit/aggregation/aggregators.h"

namespace storm {

/// The totals over all joined rows of one key, if each computation reads a single side. Every row of that
/// side is in as many joined rows as the other sides have between them, so it need only be taken once.
class SideTotals {
 public:
  /// With the side of each computation. Both must outlive it.
  SideTotals(std::span<const Computation> computations, std::span<const size_t> sides, size_t side_count);

  /// Takes the side's part of some joined rows.
  void add(size_t side, std::span<const Buffer<Value>> columns);
  /// To key 0 of an aggregator for each computation. Throws a RunError if the joined rows are too many.
  void merge_into(std::span<const std::unique_ptr<Aggregator>> totals) const;

 private:
  std::span<const Computation> computations_;
  std::span<const size_t> sides_;
  std::vector<std::unique_ptr<Aggregator>> aggregators_;
  /// By side.
  std::vector<uint64_t> rows_;
};

}  // namespace storm
