#pragma once

#include <set>

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm {

/// Why a plan cannot go on from a checkpoint.
struct Obstacle {
  std::string reason;
  /// The id of the component that would have to be reset, if that would help.
  std::optional<std::string> to_reset;
};

/// Leaves in the checkpoint what the plan is to go on from. The components that it then lacks start afresh:
/// those that are new or in `resets`, and those without state that have changed.
std::optional<Obstacle> fit_checkpoint(Checkpoint& checkpoint, const Plan& plan, bool simulated,
                                       const std::set<std::string>& resets = {});

}  // namespace storm
