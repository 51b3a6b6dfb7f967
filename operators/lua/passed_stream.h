#pragma once

#include <vector>

#include "engine/api/planning.h"

namespace storm::lua {

/// The default stream of a bolt that passes rows on with these fields. It keeps the inputs' windows and
/// running totals.
StreamSpec passed_stream(const Planning& planning, std::vector<Field> fields);

}  // namespace storm::lua
