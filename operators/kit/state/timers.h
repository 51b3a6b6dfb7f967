#pragma once

#include <string>
#include <vector>

#include "engine/api/window.h"
#include "operators/kit/sort/record_sorter.h"

namespace storm {

/// Times at which keys are due, in bounded memory. They come in order of time, ties by key, and each once
/// however often it was set.
class Timers {
 public:
  struct Timer {
    int64_t time;
    /// Packed.
    std::string key;

    auto operator<=>(const Timer&) const = default;
  };

  Timers(size_t memory, SpillStore& store)
      : most_bytes_(memory / 2), memory_(memory / 2, 1), sorter_(memory_, store) {}

  void set(int64_t time, const Value& key);
  /// After all time if there is none.
  int64_t first_time() const {
    return std::min(sorted_time_, recent_.empty() ? kAfterAllTime : recent_.front().time);
  }
  Timer take_first();
  uint64_t take_spilled() { return std::exchange(memory_.spilled_records, 0); }

  void prepare_to_save();
  void save(StateWriter& state);
  /// `is_key` says whether what a checkpoint has can be one.
  void restore(StateReader& state, const std::function<bool(const Value&)>& is_key);

 private:
  void sort_recent();
  /// Which must have some.
  Timer first_sorted();

  size_t most_bytes_;
  /// A heap, with the earliest in front.
  std::vector<Timer> recent_;
  size_t recent_bytes_ = 0;
  SortMemory memory_;
  RecordSorter sorter_;
  /// Null if the sorter has changed since.
  RunMerger* sorted_ = nullptr;
  int64_t sorted_time_ = kAfterAllTime;
};

}  // namespace storm
