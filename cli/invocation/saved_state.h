#pragma once

#include "cli/invocation/arguments.h"
#include "engine/runtime/local_run.h"

namespace storm {

/// A StateFolder::Warn for stderr.
void warn_of_folder(const std::string& text);

/// Throws a UsageError unless each id of `--reset` is in the plan or in the checkpoint.
void require_known(const std::set<std::string>& resets, const Plan& plan,
                   const std::optional<Checkpoint>& checkpoint);

/// Gives each component that names no `numTasks` those of the checkpoint, whatever its parallelism is now.
void adopt_tasks(Topology& topology, const Checkpoint& checkpoint, std::span<const std::string> resets,
                 Diagnostics& diagnostics);

/// What `--state` stands for in one command. Without that option it holds nothing.
class SavedState {
 public:
  /// Locks the folder and reads its checkpoint, unless another run has it.
  explicit SavedState(const RunArguments& arguments);

  bool is_in_use() const { return in_use_; }
  /// Tries again, and says whether it has it now.
  bool try_take();
  /// Throws a RunError if it is in use.
  void require_own() const;

  void adopt_tasks(Topology& topology, Diagnostics& diagnostics) const;
  /// Throws a UsageError if the arguments or the checkpoint do not suit the plan.
  void check(const Plan& plan) const;
  /// Another run has the plan's sources, and so takes them further than this checkpoint is.
  void fall_behind(const Plan& plan);

  /// For a run that goes on from the checkpoint and leaves no trace. Throws a UsageError if this plan cannot.
  Continuity to_look_on(const Plan& plan);
  /// The same for one that saves and commits. It shuts out any other run that writes this job's transactions.
  Continuity to_go_on(const Plan& plan);

 private:
  std::set<std::string> resets() const { return {arguments_.resets.begin(), arguments_.resets.end()}; }
  void check(const Checkpoint& checkpoint, const Plan& plan) const;

  const RunArguments& arguments_;
  std::optional<StateFolder> folder_;
  bool in_use_ = false;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace storm
