#pragma once

#include "engine/cluster/job.h"
#include "engine/cluster/task_map.h"

namespace storm::cluster {

/// The JSON from which Description.java makes Storm's topology.
std::string describe_for_storm(const Job& job, const Topology& topology, const TaskMap& task_map,
                               const std::string& name);

}  // namespace storm::cluster
