#pragma once

#include "engine/advice/advice.h"
#include "engine/advice/deployment.h"

namespace storm {

/// How a deployment fared in a simulation with the measured costs.
struct Verification {
  /// The operators themselves ran at the target rate, on the same input, and not their stand-ins.
  bool replayed = false;
  /// The stages that fell behind at the target rate, and the greatest capacity of any.
  std::vector<size_t> behind;
  double peak_capacity = 0;
  /// A spout is among them because it may have no more tuples pending.
  bool pending_limited = false;
  /// By stage: how long the generators' phases, as written, saturate it. Empty without those.
  std::vector<Duration> saturated;
};

/// Nothing if the deployment passes the limits on tasks or channels.
std::optional<Verification> verify_deployment(const Workload& workload, const Deployment& deployment,
                                              const Registry& registry, const RunConditions& conditions);

}  // namespace storm
