#pragma once

#include <string>

#include "engine/stats/stats.h"
#include "engine/stats/status.h"

namespace storm {

/// The stats so far in Prometheus's text format.
std::string prometheus_text(const RunStats& stats);
/// The same for a status, at that time.
std::string prometheus_text(const RunStatus& status, Instant now);

}  // namespace storm
