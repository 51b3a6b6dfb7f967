#pragma once

#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// Contiguous ranges of tasks, the larger ones first.
std::vector<ExecutorPlan> split_tasks(size_t tasks, size_t executors);

/// Deals the executors, ordered by component id and then first task, round robin to the workers.
void place_executors(Plan& plan);

/// Whether the numbers of tasks, and of channels between them, are within their limits.
bool check_size(const Topology& topology, Diagnostics& diagnostics);

}  // namespace storm
