#pragma once

#include "engine/cluster/journal.h"
#include "engine/cluster/process_context.h"
#include "engine/runtime/checkpoint/state_folder.h"

namespace storm::cluster {

/// Throws a RunError unless this machine sees the very folder that `submit` saw.
void require_reachable(const SharedFolder& folder, const std::string& worker);

/// Where the coordinator keeps checkpoints: the shared folder, or one of its own that the worker mirrors in
/// Storm's blob store.
class Archive {
 public:
  explicit Archive(const ProcessContext& process) : process_(process) {}

  /// Pauses until it has the folder and its journal, however long that takes. Throws a RunError.
  Coroutine open();
  /// What it waits for meanwhile.
  const std::string& delay() const { return delay_; }

  // For after that.
  StateFolder& folder() { return *folder_; }
  Journal& journal() { return journal_; }
  /// Stores the journal and the checkpoint, if any, so that they outlast this worker. Throws a RunError.
  Coroutine store(const Checkpoint* checkpoint);

  /// The time of the last checkpoint that is known to be stored, or 0.
  Duration last_stored() const { return last_stored_; }

  /// Takes the worker's answer.
  void note_mirrored(std::string_view error) { answer_ = error; }

 private:
  std::string own_path() const { return process_.start.scratch + "/state"; }
  Coroutine until_answered(std::string& error);

  const ProcessContext& process_;
  std::optional<StateFolder> folder_;
  Journal journal_;
  Duration last_stored_{};
  std::string delay_;
  std::optional<std::string> answer_;
};

}  // namespace storm::cluster
