#pragma once

#include <cstdint>
#include <string>

#include "engine/base/units.h"

namespace storm {

/// The bar for this much of the input after this long; empty if the run is too young or its size unknown.
std::string progress_text(uint64_t done, uint64_t total, Instant now);

}  // namespace storm
