#pragma once

#include "engine/api/lease.h"
#include "operators/kit/kafka/endpoint.h"
#include "operators/kit/kafka/topics.h"

namespace storm::kafka {

/// Lets one run at a time read these topics for the group. `component` is the reader's id.
///
/// The holder renews a note every second, as the metadata of offsets in a group of its own. Another run takes
/// over once the note is withdrawn or stays the same for long, or at once if it is of a dead process on its
/// own machine. Joining the reader's group would cost every start a rebalance, and every restart after a
/// crash a session's timeout.
LeasePlan plan_lease(const Endpoint& endpoint, const Topics& topics, const std::string& group,
                     const std::string& component);

}  // namespace storm::kafka
