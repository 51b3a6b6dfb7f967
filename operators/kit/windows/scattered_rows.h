#pragma once

#include <memory>

#include "engine/api/rows.h"

namespace storm {

/// Holds rows whose times jump about, and gives them back with those of a pane side by side. Adding each as
/// it comes would miss the cache in another table for every row.
class ScatteredRows {
 public:
  bool empty() const { return buckets_.empty(); }
  bool is_full() const { return values_.size() * sizeof(Value) + text_->bytes() >= kMostBytes; }
  /// Of all that it holds.
  size_t input() const { return input_; }

  /// See PaneFinder::pane_number.
  void add(const Rows& rows, size_t row, int64_t pane_number);
  /// Leaves it empty.
  Slice take();

 private:
  static constexpr size_t kMostBytes = kMiB;
  static constexpr size_t kBuckets = 4096;

  size_t input_ = 0;
  /// Row by row.
  Buffer<Value> values_;
  Buffer<uint16_t> buckets_;
  std::shared_ptr<TextStore> text_ = std::make_shared<TextStore>();
};

}  // namespace storm
