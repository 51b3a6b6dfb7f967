#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Warns of rows that would never be seen: those that nothing reads, and those that wait for the end of an
/// endless input. The plan must have its default sink.
void lint_silence(const Plan& plan, Diagnostics& diagnostics);

}  // namespace storm
