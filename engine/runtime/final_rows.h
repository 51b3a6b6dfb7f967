#pragma once

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm {

/// Its tasks then read, keep and write nothing.
void make_inert(Component& component);

/// Changes a plan, and the checkpoint that has been fitted to it, into those of a run that reads nothing and
/// writes nothing but what this bolt emits, or this sink prints, as the input ends.
void keep_only_final_rows(size_t component, Plan& plan, Checkpoint& checkpoint, const Topology& topology,
                          const Registry& registry);

}  // namespace storm
