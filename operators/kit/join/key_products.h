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

  /// Has `fill` stop before a wide key: one in which each row of the first side has at least so many joined
  /// rows.
  void stop_at_wide_keys(uint64_t least) { least_width_ = least; }
  /// The caller then joins that key itself: `first_row` with `others`, and `pop_first_row` until this is
  /// false.
  bool is_at_wide_key() const { return at_wide_key_; }
  std::string_view first_row(const KeyGroups& groups) const {
    return (groups.has(0) ? groups.first_row() : first_null_.record()).payload();
  }
  std::span<RecordList::Reader> others() { return others_; }
  void pop_first_row(KeyGroups& groups);

 private:
  void open(KeyGroups& groups);

  /// By side.
  std::vector<RecordList> nulls_;
  RecordList::Reader first_null_;
  /// Of the sides behind the first.
  std::vector<RecordList::Reader> others_;
  bool in_key_ = false;
  std::optional<uint64_t> least_width_;
  bool at_wide_key_ = false;
};

}  // namespace storm
