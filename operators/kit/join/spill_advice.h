#pragma once

#include "operators/kit/join/key_groups.h"

namespace storm {

/// Raises `total` to cover `more` too.
void merge_demand(MemoryWanted& total, const MemoryWanted& more);

/// What was too large for a co-group, and the settings or the order of inputs with which it would not have
/// been. `demand` covers each of its tasks.
std::string advise_on_spill(const JoinPlan& join, size_t spill_threshold, size_t tasks,
                            const MemoryWanted& demand);

}  // namespace storm
