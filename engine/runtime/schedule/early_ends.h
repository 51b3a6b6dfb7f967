#pragma once

#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// Whether a spout that has read all must end while others are still `reading`, which goes by component.
///
/// In a run that saves state it rather waits for the last checkpoint, since an end is for good: what is added
/// to its input afterwards cannot be read.
bool must_end_early(const Plan& plan, size_t spout, const std::vector<bool>& reading);

}  // namespace storm
