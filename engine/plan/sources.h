#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Resolves each spout's `after`, and reports spouts that would wait for each other.
void plan_starts(Plan& plan, const Topology& topology, Diagnostics& diagnostics);

/// Numbers the sources, and works out where their rounds and their rows' origins must travel. Where
/// nothing waits for a round or asks for an origin, neither is sent.
void plan_sources(Plan& plan);

/// Decides whether a spout tracks its tuples. One that the engine replays for may reject them.
void plan_tracking(Component& spout, const Config& config, Diagnostics& diagnostics);

}  // namespace storm
