#pragma once

#include "engine/runtime/checkpoint/checkpoint.h"
#include "engine/runtime/schedule/dataflow.h"

// From the tasks of a dataflow to a checkpoint and back. No task may be at work.

namespace storm {

SavedTask save_task(Task& task);

/// Of a dataflow with only some of the tasks, it is a part: the others have no bytes.
Checkpoint save_task_states(const Environment& environment, Dataflow& dataflow);
void add_part(Checkpoint& whole, Checkpoint part);

/// The part that is needed to restore these tasks.
Checkpoint part_for(const Checkpoint& checkpoint, const Plan& plan, std::span<const TaskAddress> tasks);

/// The checkpoint must have been through fit_checkpoint.
void restore_task_states(const Checkpoint& checkpoint, Environment& environment, Dataflow& dataflow);

}  // namespace storm
