#pragma once

#include <deque>

#include "engine/api/output.h"
#include "operators/kit/sort/record_list.h"

namespace storm {

/// The origins of the rows that wait in a hash-join, in their order. It also counts the rows, of any input,
/// that the task has been given since the batch of the first one that still waits.
class WaitingOrigins {
 public:
  explicit WaitingOrigins(SpillStore& store) : origins_(store) {}

  /// For each batch, before those of its rows that wait are added.
  void count_given(size_t rows);
  void add(Origin origin);
  void spill() { origins_.spill(); }

  /// Goes to the first, and then gives each in turn.
  void start();
  Origin next();
  /// All but the last that was given by `next` have been emitted for.
  void settle();
  void clear();

  /// See Bolt::unsettled_rows.
  uint64_t unsettled() const { return marks_.empty() ? 0 : given_ - marks_.front().given_before; }

 private:
  /// Where the rows of one batch begin.
  struct Mark {
    uint64_t given_before;
    size_t first;
  };

  RecordList origins_;
  RecordList::Reader reader_;
  size_t read_ = 0;
  std::deque<Mark> marks_;
  uint64_t given_ = 0;
  uint64_t given_before_ = 0;
};

}  // namespace storm
