#pragma once

#include <string>

#include "engine/stats/stats.h"

namespace storm {

/// What `--stats` prints: a row for each component.
std::string stats_table(const RunStats& stats);

}  // namespace storm
