#pragma once

#include <optional>

#include "engine/plan/plan.h"

namespace storm {

/// The running plan with the parallelism of a topology that was read again. Tasks stay as they are, so a
/// hint above their number is reported and not applied. If anything but parallelism differs from `before`,
/// that is reported and the result is nothing.
std::optional<Plan> rebalanced(Plan running, const Topology& before, const Topology& now,
                               Diagnostics& diagnostics);

}  // namespace storm
