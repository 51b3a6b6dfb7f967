#pragma once

#include <span>
#include <vector>

#include "engine/api/window_keeper.h"
#include "engine/runtime/checkpoint/checkpoint.h"
#include "engine/runtime/task/task.h"

namespace storm {

/// Commits for one task of a spout, through its WindowKeeper if windows follow it.
class Committer {
 public:
  Committer(Environment& environment, size_t component, size_t task, Spout& spout);

  /// How far it has read. The task may not be at work.
  SavedTask position() const;
  /// For a run that saves its state.
  void commit(const SavedTask& position) const;

  // For one that does not: see WindowKeeper. The windows are by component.
  WrittenWindows resume() const;
  void commit_settled(const SavedTask& settled, const SavedTask& read,
                      std::span<const WindowProgress> windows) const;
  void commit_end(const SavedTask& read, std::span<const WindowProgress> windows) const;

 private:
  Environment& environment_;
  size_t source_;
  Spout& spout_;
  std::vector<size_t> windowed_;
  WindowKeeper* keeper_;
};

}  // namespace storm
