#pragma once

#include "cli/invocation/arguments.h"
#include "engine/runtime/local_run.h"

namespace storm {

/// What `--state` stands for in one command. Without that option it holds nothing.
class SavedState {
 public:
  /// Locks the folder and reads its checkpoint.
  explicit SavedState(const RunArguments& arguments);

  /// Gives each component that names no `numTasks` those of the checkpoint, whatever its parallelism is now.
  void adopt_tasks(Topology& topology, Diagnostics& diagnostics) const;

  /// For a run that goes on from the checkpoint and leaves no trace. Throws a UsageError if this plan cannot.
  Continuity to_look_on(const Plan& plan);
  /// The same for one that saves and commits.
  Continuity to_go_on(const Plan& plan);

 private:
  const RunArguments& arguments_;
  std::optional<StateFolder> folder_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace storm
