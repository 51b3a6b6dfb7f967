#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "engine/api/coroutine.h"
#include "engine/api/rows.h"
#include "engine/tuple/batch.h"

namespace storm {

/// Rows that were just added to a stream, to be filled by column before anything else is emitted.
class NewRows {
 public:
  NewRows(Batch& batch, size_t count) : batch_(&batch), offset_(batch.size - count), size_(count) {}

  /// Long text must be kept alive by Emitter::text.
  std::span<Value> column(size_t position) const {
    return {batch_->columns[position].data() + offset_, size_};
  }
  /// Empty if nothing downstream asks for origins.
  std::span<Origin> origins() const {
    return batch_->origins.empty() ? std::span<Origin>() : std::span(batch_->origins).subspan(offset_, size_);
  }
  /// Of a direct stream only. Each is taken modulo the receiver's number of tasks.
  std::span<uint32_t> receivers() const { return {batch_->receivers.data() + offset_, size_}; }

  /// Numbers the rows as consecutive records of a source.
  void number_from(Origin first) const;

  /// Makes new row i stem from input row `parents[i]`: it gets that row's origin and, in its columns
  /// from `first_column` on, that row's `fields`.
  void inherit(const Rows& input, std::span<const uint32_t> parents, std::span<const FieldRef> fields,
               size_t first_column) const;

 private:
  Batch* batch_;
  size_t offset_;
  size_t size_;
};

/// The event time that the engine gives the rows of a stream.
enum class Stamp : uint8_t { AsEmitted, WindowEnd, Timeless };

/// The bits of Origin::ordinal in which a bolt numbers the rows that it makes of one.
struct OrdinalBits {
  int shift = 0;
  int count = 0;
};

/// Gathers what a task emits on one stream into a batch.
class Emitter {
 public:
  struct Shape {
    size_t width = 0;
    bool direct = false;
    bool with_origins = false;
    /// Its rows belong to no tree, whatever origins they are given.
    bool loose = false;
    Stamp stamp = Stamp::AsEmitted;
    OrdinalBits ordinal_bits;
    /// The batch counts as full at either of these.
    size_t batch_rows = 1;
    size_t batch_bytes = SIZE_MAX;
  };

  explicit Emitter(const Shape& shape);

  /// Adds one row, copying its text.
  void emit(std::span<const Value> row, Origin origin = {});
  void emit(std::initializer_list<Value> row, Origin origin = {}) { emit(std::span(row), origin); }
  void emit_direct(uint32_t receiver, std::span<const Value> row, Origin origin = {});

  /// Adds many rows at once, which is much faster.
  NewRows extend(size_t count);
  /// Adds the input rows at `parents`, of which the stream has just these fields.
  void pass_on(const Rows& input, std::span<const uint32_t> parents, std::span<const FieldRef> fields);

  /// An empty one like it, which any thread may fill for `append`.
  Emitter sibling() const {
    Emitter sibling(shape_);
    sibling.expected_rows_ = expected_rows_;
    return sibling;
  }
  /// Takes its rows, whose origins count from `Origin()` as the new ones do from `first`.
  void append(Emitter& sibling, Origin first);

  /// What keeps the text of the rows alive. It is another store after every pause.
  TextStore& text() { return *batch_.text; }

  bool wants_origins() const { return shape_.with_origins; }
  /// How many rows to emit between two looks at Output::room.
  size_t batch_rows() const { return std::min(shape_.batch_rows, paced_rows_); }
  /// How many the bolts downstream get through in a moment. It binds also where a batch may be exceeded.
  size_t paced_rows() const { return paced_rows_; }
  size_t size() const { return batch_.size; }
  bool full() const { return batch_.size >= batch_rows() || batch_.bytes() >= shape_.batch_bytes; }

  /// For the engine: the rows so far, leaving none.
  std::shared_ptr<const Batch> take();
  std::span<Origin> origins() { return batch_.origins; }
  void set_paced_rows(size_t rows) { paced_rows_ = rows; }

 private:
  /// Leaves the new origins unset too.
  NewRows grow(size_t count);
  void reserve(size_t rows);
  void stamp();

  void number_siblings();

  Shape shape_;
  size_t paced_rows_ = SIZE_MAX;
  Batch batch_;
  size_t expected_rows_ = 0;
  /// Of the last row, and how many before it had the same.
  Origin last_parent_;
  uint64_t siblings_ = 0;
};

/// A task's streams, in the order that its plan declares them.
///
/// Emitting never waits. An operator that may emit much more than it was given does
/// `co_await out.room()` now and then, which is how memory stays bounded.
class Output {
 public:
  explicit Output(std::vector<Emitter> streams) : streams_(std::move(streams)) {}

  Emitter& stream(size_t index = 0) { return streams_[index]; }
  size_t stream_count() const { return streams_.size(); }

  bool full() const {
    for (const Emitter& stream : streams_) {
      if (stream.full()) return true;
    }
    return false;
  }

  /// If a batch is full, pauses until it has been sent and its receivers have room again.
  Pause room() const { return full() ? Pause::yield() : Pause(); }

 private:
  std::vector<Emitter> streams_;
};

}  // namespace storm
