#pragma once

#include "engine/runtime/checkpoint/ledger.h"

// Which of a folder's checkpoints a run goes on from. `resets` has the ids of the components whose state is
// to be dropped.

namespace storm {

/// Throws a UsageError with the obstacle to resuming, if there is one. Without a `folder`, the checkpoint is
/// one that a cluster keeps.
void require_fit(const Checkpoint& checkpoint, const Plan& plan, bool simulated,
                 const std::set<std::string>& resets, const std::optional<std::string>& folder);

/// The one to go on from, given the newest: see last_committed. The ledger may be null.
std::optional<Checkpoint> checkpoint_to_resume(std::optional<Checkpoint> newest, const Plan& plan,
                                               const std::set<std::string>& resets, StateFolder& folder,
                                               Ledger* ledger, const StateFolder::Warn& warn);

}  // namespace storm
