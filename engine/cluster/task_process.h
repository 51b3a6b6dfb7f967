#pragma once

#include <functional>
#include <string>

#include "engine/api/registry.h"
#include "engine/stats/stats.h"

namespace storm::cluster {

/// The main function of the process that a worker starts for one of its tasks, with frames on stdin and
/// stdout. It ends with stdin. `resources` is the folder of the jar's, and `stats_table` is for a Status.
int run_task_process(const std::string& resources, const Registry& registry,
                     const std::function<std::string(const RunStats&)>& stats_table);

}  // namespace storm::cluster
