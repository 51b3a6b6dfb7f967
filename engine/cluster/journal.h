#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/runtime/task/task.h"

namespace storm::cluster {

/// What a coordinator must know of its predecessors, besides their checkpoints. It is a note in the folder,
/// written before each checkpoint.
struct Journal {
  static constexpr const char* kNote = "cluster";

  struct Entry {
    /// Its time; that of the end is after all.
    Duration checkpoint = Duration::max();
    /// Of the submission up to there: see Summary. Empty at first.
    Duration elapsed{};
    std::vector<TaskStats> counts;
    // For Commits, by the id of each bolt with windows.
    /// What had been written before the first run of this line of checkpoints.
    WrittenWindows written;
    /// No row that it holds is in a window that ends later. A restored task no longer knows.
    std::map<std::string, int64_t> open;
  };

  /// See Start.
  uint64_t submission = 0;
  /// Checkpoints up to this time are of earlier runs.
  Duration inherited{};
  /// Then the last entry is of the end.
  bool is_finished = false;
  /// Of the latest checkpoints, oldest first.
  std::vector<Entry> entries;

  /// Has it be that of another submission, which finds a checkpoint of this time.
  void hand_over(uint64_t next_submission, Duration newest_checkpoint);
  /// Forgets what came after the checkpoint of this time.
  void go_back_to(Duration checkpoint);
  void add(Entry entry);
  /// Null if there is none.
  const Entry* find(Duration checkpoint) const;

  std::string bytes() const;
  /// An empty one if these are no such bytes.
  static Journal read(std::string_view bytes);
};

}  // namespace storm::cluster
