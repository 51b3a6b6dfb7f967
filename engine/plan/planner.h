#pragma once

#include <optional>

#include "engine/plan/plan.h"

namespace storm {

/// Checks a topology against the registry and resolves it. Every mistake that does not hide behind
/// another is reported, as are the lint's warnings. Nothing if `diagnostics` then holds any error.
std::optional<Plan> make_plan(const Topology& topology, const Registry& registry, Diagnostics& diagnostics);

}  // namespace storm
