#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Warns of groupings into a join that keep equal keys apart or repeat rows.
void lint_join(const Plan& plan, const Component& join, const Keying& keying, Diagnostics& diagnostics);

}  // namespace storm
