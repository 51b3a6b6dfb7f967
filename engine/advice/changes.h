#pragma once

#include <string>

#include "engine/advice/deployment.h"

namespace storm {

/// A sentence with every edit that `apply_deployment` makes.
std::string describe_changes(const Workload& workload, const Deployment& deployment);

}  // namespace storm
