#pragma once

#include <span>

#include "engine/api/output.h"
#include "operators/kit/sort/record_list.h"
#include "operators/kit/sort/row_codec.h"

namespace storm {

/// A batch of joined rows, still in the form of row_codec.
class JoinedRows {
 public:
  explicit JoinedRows(size_t width) : width_(width) {}

  size_t width() const { return width_; }
  size_t size() const { return size_; }
  bool is_full(size_t batch_rows) const { return size_ >= batch_rows || bytes_.size() >= kBatchBytes; }
  /// Numbers, such as the bounds of a window, that go in front of every row from now on.
  void set_leading(std::span<const Value> values);

  /// Adds `first` beside the rows at which the others are.
  template <typename Cursor>
  void add(std::string_view first, std::span<Cursor> others) {
    if (!leading_.empty()) bytes_.append_padded(leading_.view());
    bytes_.append_padded(first);
    for (const Cursor& other : others) bytes_.append_padded(other.record().payload());
    ++size_;
  }

  /// Adds `first` beside every choice of one row from each of `others`, of which the last varies fastest.
  /// Those are cursors like RecordList::Reader, and are back at their first rows afterwards. False if the
  /// batch filled before that; the same call goes on where this one stopped.
  template <typename Cursor>
  bool add_product(std::string_view first, std::span<Cursor> others, size_t batch_rows) {
    do {
      if (is_full(batch_rows)) return false;
      add(first, others);
    } while (step(others));
    return true;
  }

  /// Emits the rows, leaving none.
  void move_to(Emitter& out);
  /// Writes them to columns that have room for them, leaving none.
  void move_to(std::span<Value* const> columns, TextStore& text);

 private:
  static constexpr size_t kBatchBytes = 256 * kKiB;

  template <typename Cursor>
  static bool step(std::span<Cursor> cursors) {
    for (size_t i = cursors.size(); i-- > 0;) {
      if (cursors[i].next()) return true;
      cursors[i].restart();
    }
    return false;
  }

  size_t width_;
  PaddedBytes leading_;
  PaddedBytes bytes_;
  size_t size_ = 0;
};

}  // namespace storm
