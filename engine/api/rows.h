#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/tuple/batch.h"
#include "engine/tuple/schema.h"

namespace storm {

/// A field that a bolt reads, resolved before the run. Each input may have it in another place.
struct FieldRef : Field {
  /// By input. The entry of an input that lacks the field, such as `signals`, means nothing.
  std::vector<size_t> positions;
};

/// The tuples that a bolt is given: consecutive rows from one of its inputs. A view, cheap to copy.
class Rows {
 public:
  Rows(const Slice& slice, size_t input, Instant arrived = {}, size_t sender = 0)
      : batch_(slice.batch.get()),
        offset_(slice.offset),
        size_(slice.size),
        input_(input),
        arrived_(arrived),
        sender_(sender) {}

  size_t size() const { return size_; }
  size_t width() const { return batch_->columns.size() + beside_.size(); }
  /// Which of the bolt's inputs they came by, as numbered by Planning::inputs.
  size_t input() const { return input_; }
  /// When they were put in the task's queue.
  Instant arrived() const { return arrived_; }
  /// The index of the task that sent them.
  size_t sender() const { return sender_; }

  std::span<const Value> column(size_t position) const {
    const std::vector<Buffer<Value>>& own = batch_->columns;
    if (position < own.size()) return {own[position].data() + offset_, size_};
    return {beside_[position - own.size()].data() + (offset_ - beside_offset_), size_};
  }
  std::span<const Value> column(const FieldRef& field) const { return column(field.positions[input_]); }

  /// Makes it a list of where each column begins.
  void point_at_columns(std::vector<const Value*>& columns) const {
    columns.resize(width());
    for (size_t i = 0; i < width(); ++i) columns[i] = column(i).data();
  }

  Origin origin(size_t row) const {
    return batch_->origins.empty() ? Origin() : batch_->origins[offset_ + row];
  }
  /// Empty if the stream carries none.
  std::span<const Origin> origins() const {
    return batch_->origins.empty() ? std::span<const Origin>()
                                   : std::span(batch_->origins).subspan(offset_, size_);
  }
  /// On a direct stream, the receivers that the sender named.
  std::span<const uint32_t> receivers() const { return {batch_->receivers.data() + offset_, size_}; }

  /// At most `count` rows, from `first` on.
  Rows part(size_t first, size_t count) const {
    Rows part = *this;
    part.offset_ += first;
    part.size_ = std::min(count, size_ - first);
    return part;
  }

  /// Some of them, copied.
  Rows reduced_to(const Slice& slice) const {
    Rows fewer(slice, input_, arrived_, sender_);
    fewer.record_ = record_;
    return fewer;
  }
  /// The same rows with more columns, of which `record` shows none.
  Rows widened_by(std::span<const Buffer<Value>> columns) const {
    Rows wider = *this;
    wider.beside_ = columns;
    wider.beside_offset_ = offset_;
    return wider;
  }
  /// Of an open stream: the column that `record` is to give.
  void set_record_column(std::optional<size_t> position) { record_ = position; }

  /// Makes `store` keep the text of these rows alive.
  void share_text_with(TextStore& store) const;

  /// A row as a bad record: what was read, or else its only field, or all of them between tabs.
  std::string record(size_t row) const;

 private:
  const Batch* batch_;
  size_t offset_;
  size_t size_;
  size_t input_;
  Instant arrived_;
  size_t sender_;
  std::optional<size_t> record_;
  std::span<const Buffer<Value>> beside_;
  size_t beside_offset_ = 0;
};

}  // namespace storm
