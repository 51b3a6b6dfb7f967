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

/// `resets` has the ids of the components whose state is to be dropped.
std::optional<Obstacle> obstacle_to_resuming(const Checkpoint& checkpoint, const Plan& plan, bool simulated,
                                             const std::set<std::string>& resets = {});

/// Once there is none: leaves in the checkpoint what the plan is to go on from. The components that it then
/// lacks start afresh: those that are new or reset, and those without state that have changed. Throws
/// DamagedBytes.
void fit_checkpoint(Checkpoint& checkpoint, const Plan& plan, const std::set<std::string>& resets = {});

/// Whether all its state is positions that the sources keep too.
bool has_only_offsets(const Checkpoint& checkpoint, const Plan& plan);

/// Of its tasks.
size_t count_ended(const SavedComponent& saved);

}  // namespace storm
