#pragma once

#include "operators/kit/join/key_kinds.h"

namespace storm {

/// As append_sort_key, but a whole number of less than 2^54 takes only eight bytes, which is what a sorter
/// compares at once.
void append_join_key(std::string& out, const Value& value, Direction direction);

/// Makes one task's keys: bytes, passing for text, that are equal if the rows match and that sort as the
/// rows are to be emitted. No key is the start of another.
class JoinKeys {
 public:
  /// For constructors.
  JoinKeys(const JoinPlan& join, Context& context);

  /// The key of each row as one of this side, valid until the next call. Null for a row that has none and
  /// has been rejected.
  std::span<const Value> of(const Rows& rows, size_t side);
  /// Of one of those rows: whether it has a blank that nothing matches.
  bool matches_nothing(size_t row) const;
  /// The key of a saved row, valid until the next call. It is made anew, since `nulls` may have changed.
  Value of_saved(std::span<const Value> row, size_t side);

  /// Of the KeyKinds that all tasks share, which are in the state of the first.
  void save(StateWriter& state) const;
  void restore(StateReader& state);

 private:
  /// What a key column of a side has been seen to hold.
  struct Seen {
    bool text = false;
    bool number = false;
  };

  void note_kinds(const Rows& rows, size_t side, size_t column);
  void encode(size_t side);
  Value encode_row(size_t row, size_t side);
  void reject_failures(const Rows& rows, size_t side);

  const JoinPlan& join_;
  std::shared_ptr<KeyKinds> kinds_;
  Context& context_;
  /// By key column; null for those that are compared as they are.
  std::vector<std::unique_ptr<Comparator>> comparators_;
  std::vector<std::span<const Value>> forms_;
  /// By side, then column.
  std::vector<Seen> seen_;
  Buffer<Value> keys_;
  TextStore text_;
  std::string key_;
};

}  // namespace storm
