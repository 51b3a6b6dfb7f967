#pragma once

#include <vector>

#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/state/key_columns.h"

namespace storm {

/// The keys with the largest counts, ties by key.
class TopCounts {
 public:
  struct Entry {
    int64_t count;
    Value key;
  };

  TopCounts(size_t top, const KeyColumns& columns) : top_(top), columns_(columns) {}

  /// Of other keys than before.
  void add(std::span<const Value> keys, const Results& counts, std::span<const uint32_t> ids);
  /// In order.
  std::span<const Entry> sorted();

 private:
  bool is_before(const Entry& left, const Entry& right) const;
  void cut();

  size_t top_;
  const KeyColumns& columns_;
  std::vector<Entry> best_;
  /// No lesser count can be among them.
  int64_t least_ = INT64_MIN;
  TextStore text_;
};

}  // namespace storm
