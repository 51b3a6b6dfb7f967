#pragma once

#include "engine/runtime/schedule/dataflow.h"

namespace storm {

/// What is asked of a task at a barrier, besides its state.
struct TaskTally {
  TaskAddress address;
  TaskStats stats;
  std::optional<Task::Holding> holding;
  /// Of a spout in a run that saves state: a digest of how far it has read.
  uint64_t position = 0;
};

using Tally = std::vector<TaskTally>;

/// Of the tasks that are here, none of which may be at work.
Tally take_tally(const Environment& environment, Dataflow& dataflow);

/// By component, of all its tasks together.
using BoltHoldings = std::vector<std::optional<Task::Holding>>;
BoltHoldings holdings_of(const Plan& plan, const Tally& tally);

}  // namespace storm
