#pragma once

#include <string>

#include "engine/advice/deployment.h"

namespace storm {

/// A sentence with every edit that `apply_layout` makes.
std::string describe_changes(const Workload& workload, const Layout& layout);

}  // namespace storm
