#pragma once

#include <string>

#include "engine/stats/stats.h"

namespace storm {

/// The stats so far in Prometheus's text format.
std::string prometheus_text(const RunStats& stats);

}  // namespace storm
