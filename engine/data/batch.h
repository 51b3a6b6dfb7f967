#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/data/buffer.h"
#include "engine/data/text_store.h"
#include "engine/data/value.h"

namespace storm {

/// The record that a row stems from: which source gave it, and as its how-manieth.
class Origin {
 public:
  /// Of a row that stems from no single record, such as a total.
  Origin() = default;
  Origin(uint16_t source, uint64_t position, bool tells_time = true)
      : bits_(uint64_t{source} << kPositionBits | position | (tells_time ? 0 : kUntimed)) {}

  bool known() const { return bits_ != 0; }
  uint16_t source() const { return static_cast<uint16_t>((bits_ & ~kUntimed) >> kPositionBits); }
  /// From 1.
  uint64_t position() const { return bits_ & ((uint64_t{1} << kPositionBits) - 1); }
  /// False if its source has further files to read, whose records may well be older than this one.
  bool tells_time() const { return (bits_ & kUntimed) == 0; }
  /// The origin of the record `count` later.
  Origin plus(uint64_t count) const { return {source(), position() + count, tells_time()}; }

 private:
  static constexpr int kPositionBits = 48;
  static constexpr uint64_t kUntimed = uint64_t{1} << 63;

  uint64_t bits_ = 0;
};

/// Rows of one stream, by column. Nobody changes a batch once it has been sent.
struct Batch {
  size_t size = 0;
  std::vector<Buffer<Value>> columns;
  /// One a row, or empty if nothing downstream asks where a row came from.
  Buffer<Origin> origins;
  /// On a direct stream, the receiver that the sender named for each row.
  Buffer<uint32_t> receivers;
  /// Never null. Batches that hold the same text share it.
  std::shared_ptr<TextStore> text = std::make_shared<TextStore>();

  size_t bytes() const { return size * columns.size() * sizeof(Value) + text->bytes(); }
};

/// Consecutive rows of a batch, with a share in it.
struct Slice {
  std::shared_ptr<const Batch> batch;
  size_t offset = 0;
  size_t size = 0;

  /// This slice's part of the memory that the batch holds.
  size_t bytes() const { return size == 0 ? 0 : batch->bytes() * size / batch->size; }
};

}  // namespace storm
