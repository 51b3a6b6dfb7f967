#pragma once

#include <deque>
#include <functional>

#include "engine/runtime/checkpoint/committer.h"
#include "engine/runtime/checkpoint/ledger.h"
#include "engine/runtime/schedule/dataflow.h"

namespace storm {

/// Tells the sources how far a run is, on any thread. It may wait a few seconds.
using Commit = std::function<void()>;

/// Says what a run on one machine may commit, and when. No task may be at work while it is called.
class Commits {
 public:
  Commits(Environment& environment, Dataflow& dataflow);

  /// For a run that saves its state: of all that has been read, which the checkpoint of this barrier holds.
  /// A ledger that has been sealed commits first.
  Commit of_checkpoint(Ledger* sealed = nullptr) const;

  // For one that does not. It follows what had been read at each barrier through the bolts, in the order of
  // the plan, until none of them holds any of it.
  /// Before the first turn: see WindowKeeper::resume.
  void resume();
  /// At a barrier: of the latest positions up to which everything has now gone to the outputs, if any are
  /// new.
  std::optional<Commit> advance();
  /// Once every task has ended.
  Commit of_end() const;

 private:
  /// By committer.
  using Positions = std::vector<SavedTask>;

  struct Pending {
    Positions positions;
    /// By component, of the bolts that it has passed.
    std::vector<WindowProgress> windows;
    /// The first bolt that may still hold its rows, and the end of the windows in which it does.
    size_t holder = 0;
    std::optional<int64_t> until;
  };

  Positions positions() const { return collect(committers_, &Committer::position); }
  std::optional<Task::Holding> holding_of(size_t bolt) const;
  void follow(Pending& pending) const;

  const Plan& plan_;
  Dataflow& dataflow_;
  std::vector<Committer> committers_;
  /// Those that the spouts of the committers reach.
  std::vector<size_t> bolts_;
  /// Oldest first.
  std::deque<Pending> pending_;
};

}  // namespace storm
