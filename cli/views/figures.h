#pragma once

#include <string>
#include <string_view>

#include "engine/stats/stats.h"

// How the tables and the report write their figures and names.

namespace storm {

/// To three digits: "0.25", "950", "37.5k", "1.2M".
std::string rounded(double amount);

/// "350ms", "12.5s", "4m 05s", "2h 30m".
std::string rounded(Duration time);

/// A time given in milliseconds, in the unit that suits it: "1.5ms", "20.0us".
std::string latency(double milliseconds);

/// Printable text in at most this many terminal columns. An ellipsis shows that it was cut.
std::string shortened(std::string_view text, size_t columns);

/// The tuples a second that a spout emitted, or a bolt executed.
double rate_of(const ComponentStats& component, const Activity& activity, Duration length);

}  // namespace storm
