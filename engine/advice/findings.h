#pragma once

#include "engine/advice/advice.h"
#include "engine/advice/sizing.h"

namespace storm {

/// For each stage that cannot hold the target within the utilization: why, and what the proposal does.
std::vector<Finding> find_limits(const Workload& workload, const Proposal& proposal, double utilization);

/// Whether the target takes about all of these cores, or more.
std::optional<Finding> find_core_shortage(const Workload& workload, size_t cores);

}  // namespace storm
