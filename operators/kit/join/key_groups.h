#pragma once

#include "operators/kit/join/join_plan.h"
#include "operators/kit/sort/record_sorter.h"

namespace storm {

/// How a task of a co-group divides its share of `memory`.
struct GroupMemory {
  GroupMemory(size_t bytes, size_t sides)
      : sorting(bytes, sides, true), group_bytes(bytes / 8 / (sides - 1)) {}

  SortMemory sorting;
  /// For the rows of one key and side. Those are held only while nothing is being gathered for a run.
  size_t group_bytes;
};

/// What it would have taken to spill nothing.
struct MemoryWanted {
  size_t run_bytes = 0;
  size_t group_bytes = 0;
  /// By side: the most rows of one key.
  std::vector<size_t> group_rows;
};

/// The rows of all sides of a co-group, key by key. Those of the first side stream past, while those of the
/// others are gathered so that they can be read again and again.
class KeyGroups {
 public:
  KeyGroups(const JoinPlan& join, size_t memory, size_t spill_threshold, SpillStore& store);
  KeyGroups(const KeyGroups&) = delete;
  KeyGroups& operator=(const KeyGroups&) = delete;

  /// See SortMemory::helpers.
  void offer_sorting_to(Helpers helpers) { memory_.sorting.helpers = std::move(helpers); }
  RecordSorter& sorter(size_t side) { return sides_[side].sorter; }
  bool empty() const;
  /// To be called between adding to a sorter and reading keys.
  void sort();
  /// See RecordSorter.
  void sort_for_good();

  /// The prefix of the next key, if there is one.
  std::optional<uint64_t> next_prefix() const;
  /// Makes `next_key` end behind the keys with this prefix.
  void stop_after(uint64_t prefix) { last_prefix_ = prefix; }

  /// Goes to the least key of any side. It must then be skipped, or else gathered and its first side read.
  bool next_key();
  bool has(size_t side) const { return sides_[side].present; }
  bool lacks_required() const { return lacks_required_; }
  void skip();
  void gather();

  /// Of any side but the first, once gathered.
  const RecordList& rows_of(size_t side) const { return sides_[side].rows; }
  /// The row of the first side that is next, while it `has` any.
  const Record& first_row() const { return sides_.front().merger->front(); }
  void pop_first_row();

  /// The rows that have gone to the store since the last call.
  uint64_t take_spilled();
  MemoryWanted demand() const;

 private:
  struct Side {
    bool required;
    RecordSorter sorter;
    RecordList rows;
    RunMerger* merger = nullptr;
    /// Whether the merger's front has the key.
    bool present = false;
    size_t most_rows = 0;
  };

  bool has_key(const RunMerger& merger) const {
    return !merger.empty() && merger.front_prefix() == prefix_ &&
           (long_key_.empty() || merger.front().key() == long_key_);
  }

  GroupMemory memory_;
  size_t spill_threshold_;
  std::vector<Side> sides_;
  uint64_t last_prefix_ = UINT64_MAX;

  uint64_t prefix_ = 0;
  /// Empty if the prefix is all of the key.
  std::string long_key_;
  bool lacks_required_ = false;
  size_t first_rows_ = 0;
  size_t most_group_bytes_ = 0;
  uint64_t spilled_ = 0;
};

}  // namespace storm
