#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "operators/kit/sort/run_merger.h"
#include "operators/kit/state/key_filter.h"
#include "operators/kit/state/state_table.h"

namespace storm {

/// Keys that have left memory and can be looked up one by one. They lie in runs that never change, each in
/// the order of the keys' groups, and a later run's record replaces an earlier one's.
///
/// A filter answers for most keys that none has. Any other costs one small read of each run, newest first,
/// and runs are merged so that their number stays logarithmic.
class KeyRuns {
 public:
  KeyRuns(SpillStore& store, size_t most_filter_bytes) : store_(store), filter_(most_filter_bytes) {}

  bool empty() const { return runs_.empty(); }
  size_t filter_bytes() const { return filter_.bytes(); }
  /// Of a table that expires. What has expired by `now` may be left out.
  void add(const StateTable& table, int64_t now);
  /// Even if it has expired.
  bool has(const Value& key);
  /// Loads what it has of the table's keys from this number on.
  void load_into(StateTable& table, size_t first);

  void save(StateWriter& state);
  void restore(StateReader& state, const IsOwnKey& is_own);

 private:
  struct Run {
    std::shared_ptr<RecordList> records;
    /// The Record::prefix that each block begins with.
    std::vector<uint64_t> prefixes;
    uint64_t last_prefix = 0;
    int64_t last_expiry = kBeforeAllTime;
    /// Once a checkpoint has asked for it.
    std::shared_ptr<const Blob> blob;
  };

  /// Has the filter hold the keys of `runs_`, with room for so many more.
  void fit_filter(size_t more_keys);
  void add_to_filter(const Run& run);
  Run begin_run() const { return {std::make_shared<RecordList>(store_)}; }
  void append(Run& run, const Record& record);
  void end_run(Run run);
  void merge_last_runs(size_t count, int64_t now);
  std::optional<std::string_view> find(const Record& wanted);

  SpillStore& store_;
  KeyFilter filter_;
  /// Oldest first.
  std::vector<Run> runs_;
  PaddedBytes block_;
};

}  // namespace storm
