#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Warns of what runs but gives wrong answers, such as a key that is split over tasks and never merged.
void lint(const Plan& plan, Diagnostics& diagnostics);

}  // namespace storm
