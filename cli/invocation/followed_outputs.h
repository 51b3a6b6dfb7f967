#pragma once

#include "cli/invocation/arguments.h"
#include "engine/plan/plan.h"

namespace storm {

/// Throws a UsageError if a reader with `follow` would come to read what a printer writes, given the `paths`
/// in the topology.
void refuse_followed_outputs(const Plan& plan);

/// The same for a run: with its inputs, and also for all else that it writes.
void refuse_followed_outputs(const Plan& plan, const RunSettings& settings, const RunArguments& arguments);

}  // namespace storm
