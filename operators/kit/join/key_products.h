#pragma once

#include "operators/kit/join/joined_rows.h"
#include "operators/kit/join/key_groups.h"

namespace storm {

/// Turns the keys of a co-group into joined rows, a batch at a time.
class KeyProducts {
 public:
  /// Each record of a side holds `extra_values` behind its fields.
  KeyProducts(const JoinPlan& join, size_t extra_values, SpillStore& store);

  /// Adds rows until the batch is full or it is time to pause. False once there are no more keys.
  /// `key_starts`, unless null, gets the position in the batch of each row that is the first of its key.
  bool fill(KeyGroups& groups, JoinedRows& joined, size_t batch_rows,
            std::vector<size_t>* key_starts = nullptr);

 private:
  void open(KeyGroups& groups);

  /// By side.
  std::vector<RecordList> nulls_;
  RecordList::Reader first_null_;
  /// Of the sides behind the first.
  std::vector<RecordList::Reader> others_;
  bool in_key_ = false;
};

}  // namespace storm
