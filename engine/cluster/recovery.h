#pragma once

#include <optional>
#include <string>

#include "engine/plan/plan.h"

// What the death of a worker means for a plan.

namespace storm::cluster {

/// Whether no bolt remembers anything and no child process takes part, so that tracking alone makes up for
/// any loss and changes nothing else.
bool is_stateless(const Plan& plan);

/// Whether a child process downstream may fail single rows, so that each needs a tree of its own in Storm.
bool feeds_child(const Plan& plan, size_t component);

/// Whether a replay could reach a window that the rows behind it have closed meanwhile.
bool races_windows(const Plan& plan, const Component& component);

/// What a task of the component loses for good when its worker dies, if anything.
std::optional<std::string> loss_at_restart(const Plan& plan, size_t component);

}  // namespace storm::cluster
