#pragma once

#include <optional>
#include <vector>

#include "engine/stats/stats.h"

namespace storm {

/// Turns snapshots of a run's stats into a history of intervals, in bounded memory: past kMostPoints,
/// neighbouring points are merged. Peaks are always those of single intervals.
class Timeline {
 public:
  static constexpr size_t kMostPoints = 2048;
  static constexpr double kSaturated = 0.9;

  /// Takes the stats at the end of an interval, which is known as `time`.
  void add(RunStats snapshot, Instant time);
  /// The stats of the last snapshot, with the peaks up to it. Its timeline is the last interval alone.
  RunStats so_far() const;
  /// Gives the stats at the end of the run their history. The time left over joins the last whole interval.
  RunStats finish(RunStats end);

 private:
  struct Peaks {
    double capacity = 0;
    Duration saturated{};
    uint64_t backlog = 0;
  };

  /// Records the interval from `before_` to this snapshot.
  void commit(RunStats snapshot, Instant time);

  RunStats before_;
  /// The last snapshot is held back, since the end of the run may take its place.
  std::optional<std::pair<RunStats, Instant>> last_;
  std::vector<Peaks> peaks_;
  std::vector<TimelinePoint> points_;
  /// The intervals that make a point, and those in the last one so far.
  size_t stride_ = 1;
  size_t in_last_point_ = 1;
};

}  // namespace storm
