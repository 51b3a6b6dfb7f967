#pragma once

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

// What may not differ between the run that saves a checkpoint and the one that resumes from it.

namespace storm {

/// The id under which a checkpoint has a component. Combiners, which hold nothing at a barrier, have none.
std::optional<std::string> saved_id(const Plan& plan, const Component& component);

/// `writes_file`: its rows go to a file that a resumed run adds to.
std::vector<std::pair<std::string, std::string>> terms_of(const Plan& plan, const Component& component,
                                                          bool writes_file);

/// The first reason why this plan cannot go on from the checkpoint, if there is one.
std::optional<std::string> obstacle_to_resuming(const Plan& plan, const Checkpoint& checkpoint,
                                                bool simulated);

}  // namespace storm
