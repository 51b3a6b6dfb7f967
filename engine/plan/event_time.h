#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Numbers the sources, gives timekeepers to the bolts that need them, and works out where rounds must
/// travel. Where nothing waits for a round, none is sent.
void plan_event_time(Plan& plan);

}  // namespace storm
