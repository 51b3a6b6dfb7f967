#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Warns of what runs but gives wrong answers, such as a key that is split over tasks and never merged.
void lint(const Plan& plan, Diagnostics& diagnostics);

/// Which parts of the key decide the task on this edge. Nothing if something else has a say.
std::optional<std::vector<size_t>> deciding_parts(const Plan& plan, const Edge& edge, const Keying& keying);

}  // namespace storm
