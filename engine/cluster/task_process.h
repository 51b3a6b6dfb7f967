#pragma once

#include <string>

#include "engine/api/registry.h"

namespace storm::cluster {

/// Runs a station of the job in this file for the Storm worker at the other end of stdin and stdout, until
/// that closes stdin or is told of a failure. Gives the exit status.
int host_station(const std::string& job_path, const Registry& registry);

}  // namespace storm::cluster
