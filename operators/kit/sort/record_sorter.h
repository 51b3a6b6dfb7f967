#pragma once

#include "engine/api/offered_work.h"
#include "operators/kit/sort/radix_sort.h"
#include "operators/kit/sort/range_merger.h"

namespace storm {

/// How some sorters of one thread divide their memory, and how much of it they use.
struct SortMemory {
  SortMemory(size_t bytes, size_t sorters, bool wants_spare_stage = false);

  /// For each sorter: the records that it gathers for a run, with what it takes to sort them.
  size_t stage_bytes;
  /// For each sorter: how many spilled runs it lets pile up before it merges them.
  size_t fan_in;
  /// There is room for a second stage, so one can be sorted while the next fills.
  bool has_spare_stage;
  /// They are offered that sorting, and the last merge.
  Helpers helpers;
  /// For them all: the runs that stay in memory.
  size_t run_bytes;

  size_t held_bytes = 0;
  /// What `held_bytes` would be if nothing were spilled, and the most that this has been.
  size_t wanted_bytes = 0;
  size_t most_wanted_bytes = 0;
  uint64_t spilled_records = 0;
};

/// Sorts any number of records in bounded memory: add them, sort, then take them from the front.
///
/// Keys are compared as bytes, and none may be another with zeros behind it (see append_sort_key). Records
/// with equal keys keep their order. They are sorted as they come, in runs small enough for the cache, and a
/// run for which there is no memory left is spilled.
class RecordSorter {
 public:
  RecordSorter(SortMemory& memory, SpillStore& store) : memory_(&memory), store_(&store) {}

  /// As Record::append.
  template <typename Write>
  void add(size_t key_size, size_t most, Write write) {
    Record::append(stage_, key_size, most, write);
    count_staged();
  }
  void add(std::string_view key, std::string_view payload) {
    Record::append(stage_, key, payload);
    count_staged();
  }
  /// Whether all have been taken.
  bool empty() const;

  /// All the records that have not been taken yet, in order. It is valid until more are added, after which
  /// the rest can be sorted with those.
  RunMerger& sort();
  /// The same, and with the help of idle threads, if nothing is added or saved until all have been taken.
  RunMerger& sort_for_good();

  /// Makes `save` quick and its blobs few. Like adding, it makes the result of `sort` invalid.
  void consolidate();
  /// Writes the records that have not been taken, as saved_records. To restore them, add them again.
  void save(StateWriter& state);

 private:
  /// A full stage on its way to becoming a run.
  struct Sorting {
    Sorting() = default;
    Sorting(const Sorting&) = delete;
    Sorting& operator=(const Sorting&) = delete;
    ~Sorting() {
      if (work) work->cancel();
    }

    PaddedBytes stage;
    RadixSort radix;
    std::unique_ptr<SortedRun> run;
    bool long_keys = false;
    std::shared_ptr<OfferedWork> work;
  };

  void count_staged() {
    if (stage_.size() + ++staged_ * RadixSort::kBytesPerRecord >= memory_->stage_bytes) [[unlikely]] {
      begin_run();
    }
  }
  std::unique_ptr<SortedRun> open_run(size_t bytes, bool may_hold);
  void close_run(std::unique_ptr<SortedRun> run);
  void release(const SortedRun& run);
  void drop_ended_runs();
  void begin_run();
  void finish_run();
  void end_stage();
  void merge_last_runs(size_t count, size_t level, bool may_hold);
  void merge_piled_runs();
  void merge_small_runs();

  SortMemory* memory_;
  SpillStore* store_;
  PaddedBytes stage_;
  size_t staged_ = 0;
  std::unique_ptr<Sorting> sorting_ = std::make_unique<Sorting>();
  bool long_keys_ = false;
  /// Oldest first.
  std::vector<std::unique_ptr<SortedRun>> runs_;
  RunMerger merger_;
  std::unique_ptr<RangeMerger> ranges_;
};

}  // namespace storm
