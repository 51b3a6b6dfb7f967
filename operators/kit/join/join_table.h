#pragma once

#include "operators/kit/sort/record.h"
#include "operators/kit/sort/row_codec.h"
#include "operators/kit/state/key_table.h"

namespace storm {

/// The rows of one later side of a hash-join, by the numbers that a KeyTable gives their keys.
class JoinTable {
 public:
  /// Walks the rows of a key in the order in which they were added. The table must not change meanwhile.
  class Cursor {
   public:
    Cursor() = default;
    Cursor(const JoinTable& table, size_t first) : table_(&table), first_(first), at_(first) {}

    Record record() const { return Record(table_->rows_[at_].record); }
    bool next() { return (at_ = table_->rows_[at_].next) != kNullRow; }
    void restart() { at_ = first_; }

   private:
    const JoinTable* table_ = nullptr;
    size_t first_ = kNullRow;
    size_t at_ = kNullRow;
  };

  /// Rows on their way into a table. It has a key for each record, which itself has none.
  struct Additions {
    /// Of the rows whose keys are not null.
    static Additions of(const Rows& rows, std::span<const Value> keys);

    /// As Record::append.
    template <typename Write>
    void add(size_t key_size, size_t most, Write write) {
      Record::append(records, key_size, most, write);
    }

    Buffer<Value> keys;
    PaddedBytes records;
  };

  explicit JoinTable(size_t width);

  void add(const Additions& rows, KeyTable& numbers);

  bool has(uint32_t key) const { return first_of(key) != kNullRow; }
  /// A key that it lacks gets one row of nulls.
  Cursor rows_of(uint32_t key) const { return {*this, first_of(key)}; }
  size_t bytes() const {
    return records_.bytes() + rows_.size() * sizeof(Row) + chains_.size() * sizeof(Chain);
  }

 private:
  static constexpr size_t kNullRow = 0;

  struct Row {
    const char* record;
    size_t next;
  };
  struct Chain {
    size_t first;
    size_t last;
  };

  size_t first_of(uint32_t key) const { return key < chains_.size() ? chains_[key].first : kNullRow; }
  const char* keep(const PaddedBytes& records);

  TextStore records_;
  Buffer<Row> rows_;
  /// By key.
  Buffer<Chain> chains_;
};

}  // namespace storm
