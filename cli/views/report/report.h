#pragma once

#include <span>
#include <string>

#include "engine/stats/stats.h"

namespace storm {

/// What `--report` writes: one HTML page that has no script and loads nothing. `advice` is paragraphs of
/// plain text.
std::string report_page(const Plan& plan, const RunStats& stats, bool simulated,
                        std::span<const std::string> advice);

}  // namespace storm
