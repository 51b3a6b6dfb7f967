#pragma once

#include <string>

#include "engine/cluster/task_map.h"

namespace storm::cluster {

/// The JSON from which the adapter builds Storm's topology: its name, config, components and streams.
std::string describe_for_storm(const TaskMap& task_map, const std::string& name);

}  // namespace storm::cluster
