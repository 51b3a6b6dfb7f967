#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/plan/plan.h"

namespace storm {

/// 0 if there is no whole.
inline double ratio(double amount, double whole) {
  return whole > 0 ? amount / whole : 0;
}

/// How far a bolt that goes by a `time` has come.
struct EventTime {
  struct Split {
    size_t source;
    size_t split;
  };

  /// Before all time while a source has yet to give one.
  int64_t time;
  /// The one that it waits for, if that is not a bolt upstream.
  std::optional<Split> slowest;
};

/// Exact counts of tuples. Markers are no tuples.
struct TaskStats {
  uint64_t executed = 0;
  uint64_t emitted = 0;
  /// The copies of emitted tuples that went to other tasks.
  uint64_t transferred = 0;
  uint64_t skipped = 0;
  uint64_t late = 0;
  uint64_t spilled_rows = 0;
  /// Executed tuples that came from another worker.
  uint64_t remote = 0;
  /// The time that executed tuples spent in the queue, summed over them.
  double queue_wait_s = 0;

  /// Of tracked tuples: a spout's trees, or a bolt's input.
  uint64_t acked = 0;
  uint64_t failed = 0;
  uint64_t max_pending = 0;
  /// From emit to ack, summed over a spout's acked tuples.
  double complete_latency_s = 0;
  /// The time that a child process worked for it.
  Duration busy_elsewhere{};
  std::optional<EventTime> event_time;

  // The scheduler fills in the rest.
  Duration busy{};
  Duration blocked{};
  /// Sent to it and not yet executed.
  uint64_t queued = 0;
  /// Of a spout: due and not yet emitted.
  uint64_t backlog = 0;

  /// Sums all but `max_pending`, of which it keeps the greater, and `event_time`, the earlier.
  TaskStats& operator+=(const TaskStats& other);
};

struct ExecutorStats {
  size_t worker = 0;
  size_t first_task = 0;
  size_t tasks = 0;
  /// Spent executing, and waiting for room downstream. Waiting for a core is in neither.
  Duration busy{};
  Duration blocked{};
};

/// What waited for a spout that was stopped.
struct Arrears {
  Instant stopped{};
  /// Its backlog when it began, and when it was stopped.
  uint64_t first = 0;
  uint64_t last = 0;
};

struct ComponentStats {
  std::string id;
  std::string type;
  bool is_spout = false;
  std::vector<ExecutorStats> executors;
  std::vector<TaskStats> tasks;
  /// The greatest capacity of any interval, and the length of those in which it was saturated.
  double peak_capacity = 0;
  Duration saturated{};
  uint64_t peak_backlog = 0;
  std::optional<Arrears> arrears;

  TaskStats total() const;
  /// A time of the executor's tasks together.
  Duration sum(const ExecutorStats& executor, Duration TaskStats::* time) const;
  /// For how long an executor has been busy since the tasks had these stats, or else since the start. Its
  /// tasks take turns, but their children all work at once.
  Duration busy_since(const ExecutorStats& executor, std::span<const TaskStats> before = {}) const;
  double complete_latency_ms() const;
  /// The greatest of any executor.
  Duration most_busy() const;
  Duration most_blocked() const;
  double execute_latency_ms() const;
  double queue_wait_ms() const;
  /// The busiest task's tuples over the mean: 1 if the load is even, the number of tasks if one has it all.
  double skew() const;
};

/// What a component did in one stretch of time, and what was waiting for it at the end of that.
struct Activity {
  uint64_t executed = 0;
  uint64_t emitted = 0;
  double capacity = 0;
  double blocked = 0;
  uint64_t queued = 0;
  uint64_t backlog = 0;
};

struct TimelinePoint {
  /// Its end.
  Instant time{};
  Duration length{};
  /// In the order of RunStats::components.
  std::vector<Activity> components;
};

struct RunStats {
  std::string topology;
  Duration elapsed{};
  std::vector<ComponentStats> components;
  std::vector<TimelinePoint> timeline;
  /// The last interval alone, which in a long run is less than the last point.
  TimelinePoint latest;
  /// They are of a run up to its failure.
  bool failed = false;

  /// A time as a share of the whole run.
  double share(Duration time) const;
};

/// Those of a run that has yet to begin.
RunStats stats_at_start(const Plan& plan);

/// The stats of the components that the user wrote, from those of all in the plan. What a combiner did
/// counts as its sender's, and what it left out as its receiver's.
RunStats summarize(const Plan& plan, std::vector<ComponentStats> all, Duration elapsed);

/// The document that `--stats-json` writes.
std::string stats_json(const RunStats& stats);

}  // namespace storm
