#pragma once

#include <memory>

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

// How the saved state of a component goes to another number of tasks.

namespace storm {

/// Why it cannot, if so.
std::optional<std::string> obstacle_to_rescaling(const Plan& plan, const Component& component,
                                                 const SavedComponent& saved, uint64_t version);

/// For the task of a keyed bolt that has this context, and the state of the saved task that `from` names.
std::unique_ptr<Heir> make_heir(const Plan& plan, const Component& bolt, Context& context,
                                const SavedBy& from);

}  // namespace storm
