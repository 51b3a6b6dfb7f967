#pragma once

#include <optional>

#include "engine/advice/loads.h"

namespace storm {

/// Whether a load is within a bound, rounding aside.
inline bool fits(double load, double bound) {
  return load <= bound * (1 + 1e-9);
}

/// Why a stage cannot be given more tasks.
enum class SizingObstacle : uint8_t { None, OwnRouting, SplitResults, RepeatedInput };

struct Proposal {
  Deployment deployment;
  /// By stage. None unless it stood in the way.
  std::vector<SizingObstacle> obstacles;
};

/// The smallest deployment in which no executor's load is above `utilization`, or the nearest to that. It
/// changes a route only where no size would do, and the results stay the same.
Proposal propose(const Workload& workload, const Registry& registry, double utilization);

/// The fewest executors, of one task each, that bring a stage's load within a bound.
std::optional<size_t> fewest_executors(const StageLoads& loads, double bound);

}  // namespace storm
