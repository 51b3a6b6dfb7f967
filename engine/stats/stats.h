#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/data/units.h"
#include "engine/plan/plan.h"

namespace storm {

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

struct ComponentStats {
  std::string id;
  std::string type;
  bool is_spout = false;
  std::vector<ExecutorStats> executors;
  std::vector<TaskStats> tasks;

  TaskStats total() const;
  /// The greatest of any executor.
  Duration most_busy() const;
  Duration most_blocked() const;
  double execute_latency_ms() const;
  double queue_wait_ms() const;
  /// The busiest task's tuples over the mean: 1 if the load is even, the number of tasks if one has it all.
  double skew() const;
};

struct RunStats {
  std::string topology;
  Duration elapsed{};
  std::vector<ComponentStats> components;

  /// A time as a share of the whole run.
  double share(Duration time) const;
};

/// The stats of the components that the user wrote, from those of all in the plan. What a combiner sent
/// counts as its host's, and what it left out as its receiver's.
RunStats summarize(const Plan& plan, std::vector<ComponentStats> all, Duration elapsed);

/// The document that `--stats-json` writes.
std::string stats_json(const RunStats& stats);

}  // namespace storm
