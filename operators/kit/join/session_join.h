#pragma once

#include "operators/kit/join/joiner.h"
#include "operators/kit/windows/window_option.h"

namespace storm {

struct CoGroupPlan {
  JoinPlan join;
  JoinerPlan joiner;
  size_t spill_threshold;
  std::optional<WindowPlan> window;
  /// The one that its results go to.
  std::vector<StreamSpec> streams;
};

/// Tasks that join the rows of each key's sessions.
BoltFactory session_join_tasks(CoGroupPlan plan);

}  // namespace storm
