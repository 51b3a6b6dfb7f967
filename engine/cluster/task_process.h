#pragma once

#include <string>

#include "engine/api/registry.h"

namespace storm::cluster {

/// Runs a Storm task of the job in this file for the Storm worker at the other end of stdin and stdout, until
/// that closes stdin or is told of a failure. Gives the exit status.
int run_task_process(const std::string& job_path, const Registry& registry);

}  // namespace storm::cluster
