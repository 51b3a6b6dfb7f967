#pragma once

#include "engine/runtime/checkpoint/checkpoint.h"
#include "engine/runtime/schedule/dataflow.h"

// From the tasks of a dataflow to a checkpoint and back. No task may be at work.

namespace storm {

SavedTask save_task(Task& task);

Checkpoint save_task_states(const Environment& environment, Dataflow& dataflow);

/// The checkpoint must have been through fit_checkpoint.
void restore_task_states(const Checkpoint& checkpoint, Environment& environment, Dataflow& dataflow);

}  // namespace storm
