#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/base/buffer.h"
#include "engine/tuple/text_store.h"
#include "engine/tuple/value.h"

namespace storm {

/// The record that a row stems from: which source gave it, and its position there. Behind a bolt that holds
/// tuples it also has the row's own event time, which stands for that of its source.
class Origin {
 public:
  /// The source of rows that are anchored to several records: see Tracker::join.
  static constexpr uint16_t kJointSource = (1 << 14) - 1;

  /// Of a row that stems from no single record, such as a total.
  Origin() = default;
  Origin(uint16_t source, uint64_t position, bool tells_time = true)
      : bits_(uint64_t{source} << kSourceShift | position | (tells_time ? 0 : kUntimed)) {}

  bool known() const { return bits_ != 0; }
  /// The source and its split: see SourceNumbering.
  uint16_t source() const { return static_cast<uint16_t>(key() >> kSourceShift); }
  /// From 1.
  uint64_t position() const { return bits_ & (kUnseen - 1); }
  /// False if its split has further files to read, whose records may well be older than this one.
  bool tells_time() const { return (bits_ & kUntimed) == 0; }
  /// The origin of the record `count` later.
  Origin plus(uint64_t count) const { return with_bits((bits_ & ~kLoose) + count); }
  /// The same record, of which a resumed source knows that no earlier run has read it: see Bolt::resume.
  Origin unseen() const { return with_bits(bits_ | kUnseen); }
  bool is_unseen() const { return (bits_ & kUnseen) != 0; }

  /// Source and position as one number.
  uint64_t key() const { return bits_ & ~(kUntimed | kLoose | kUnseen); }
  bool is_joint() const { return source() == kJointSource; }
  /// The same record, for a row that is not tracked with it.
  Origin loose() const { return known() ? with_bits(bits_ | kLoose) : *this; }
  bool is_loose() const { return (bits_ & kLoose) != 0; }

  /// The same record, for a row with this event time.
  Origin at(int64_t time) const {
    Origin stamped = *this;
    stamped.time_ = time;
    return stamped;
  }
  /// The same for a row that comes at no time in particular, such as a total, and so is behind nothing.
  Origin timeless() const { return at(kTimeless); }
  bool is_stamped() const { return time_ >= kTimeless; }
  bool has_time() const { return time_ > kTimeless; }
  int64_t time() const { return is_stamped() ? time_ : kUnstamped; }

  static constexpr int kOrdinalBits = 60;
  /// Orders the rows that stem from one record, such as its words. A row with a time of its own has none.
  uint64_t ordinal() const { return is_stamped() ? 0 : static_cast<uint64_t>(time_ - kUnstamped); }
  Origin with_ordinal(uint64_t ordinal) const { return at(kUnstamped + static_cast<int64_t>(ordinal)); }
  /// The time or the ordinal, as `at` takes it.
  int64_t stamp() const { return time_; }

  /// All but the time as one number, and back.
  uint64_t bits() const { return bits_; }
  static Origin of_bits(uint64_t bits) { return Origin().with_bits(bits); }

  bool operator==(const Origin& other) const { return bits_ == other.bits_; }

 private:
  static constexpr int kSourceShift = 48;
  static constexpr uint64_t kUnseen = uint64_t{1} << (kSourceShift - 1);
  static constexpr uint64_t kUntimed = uint64_t{1} << 63;
  static constexpr uint64_t kLoose = uint64_t{1} << 62;

  static constexpr int64_t kUnstamped = INT64_MIN;
  static constexpr int64_t kTimeless = INT64_MIN + (int64_t{1} << kOrdinalBits);

  Origin with_bits(uint64_t bits) const {
    Origin changed = *this;
    changed.bits_ = bits;
    return changed;
  }

  uint64_t bits_ = 0;
  int64_t time_ = kUnstamped;
};

/// How an origin names a spout task and one of its splits in one number. Split 0 has the task's own.
class SourceNumbering {
 public:
  explicit SourceNumbering(size_t sources) : bits_(std::countr_zero(std::bit_ceil(sources))) {}

  uint16_t number(size_t source, size_t split) const {
    return static_cast<uint16_t>(split << bits_ | source);
  }
  size_t source_of(Origin origin) const { return origin.source() & ((size_t{1} << bits_) - 1); }
  size_t split_of(Origin origin) const { return size_t{origin.source()} >> bits_; }
  size_t most_splits() const { return std::max<size_t>(1, size_t{Origin::kJointSource} >> bits_); }

 private:
  int bits_;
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
