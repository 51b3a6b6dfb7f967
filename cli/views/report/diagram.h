#pragma once

#include <string>

#include "engine/stats/stats.h"

namespace storm {

/// The topology as SVG, with each component in the colour of its capacity.
std::string topology_diagram(const Plan& plan, const RunStats& stats);

}  // namespace storm
