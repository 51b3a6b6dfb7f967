#pragma once

#include "engine/runtime/checkpoint/checkpoint.h"
#include "engine/runtime/dataflow.h"

// From the tasks of a dataflow to a checkpoint and back. No task may be at work.

namespace storm {

SavedTask save_task(Task& task);

Checkpoint take_snapshot(const Environment& environment, Dataflow& dataflow, const Sinks::Lengths& outputs);

/// The checkpoint must suit the plan: see obstacle_to_resuming. Gives the lengths that the outputs had.
Sinks::Lengths restore_snapshot(const Plan& plan, const Checkpoint& checkpoint, Dataflow& dataflow);

}  // namespace storm
