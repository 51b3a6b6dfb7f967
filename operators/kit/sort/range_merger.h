#pragma once

#include <memory>
#include <vector>

#include "engine/api/work_ahead.h"
#include "operators/kit/sort/run_merger.h"

namespace storm {

/// Merges runs that are in memory on all threads. It cuts their order into ranges that fit the cache, each of
/// which is gathered from all runs and sorted by itself. Of equal keys, those of an earlier run come first.
class RangeMerger {
 public:
  /// None may have been started.
  RangeMerger(std::vector<std::unique_ptr<SortedRun>> runs, Helpers helpers);

  /// It has one run, which is the current range.
  RunMerger& merged() { return merged_; }

 private:
  /// A record, as a bound between ranges.
  struct Place {
    size_t run;
    size_t offset;
  };

  struct Range {
    /// Absent before the first record and behind the last. Only the first is in the range.
    std::optional<Place> from;
    std::optional<Place> to;
    /// By run: a record that is not behind its first of the range.
    std::vector<size_t> starts;
  };

  Record record_at(Place place) const { return Record(&runs_[place.run]->records->held()[place.offset]); }
  Range next_range();
  std::shared_ptr<RecordList> sort(const Range& range) const;
  /// Null behind the last.
  std::shared_ptr<RecordList> take_range();

  std::vector<std::unique_ptr<SortedRun>> runs_;
  /// The marks of all runs in order, and how many of them the ranges so far have covered.
  std::vector<Place> marks_;
  size_t passed_ = 0;
  /// As Range::starts, of the next.
  std::vector<size_t> starts_;
  std::unique_ptr<SortedRun> current_;
  RunMerger merged_;
  /// Last, since its jobs use the runs.
  WorkAhead<std::shared_ptr<RecordList>> sorted_;
};

}  // namespace storm
