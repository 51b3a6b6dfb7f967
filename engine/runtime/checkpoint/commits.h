#pragma once

#include <deque>
#include <functional>

#include "engine/runtime/checkpoint/committer.h"
#include "engine/runtime/checkpoint/tally.h"

namespace storm {

/// Tells the sources how far a run is, on any thread. It may wait a few seconds.
using Commit = std::function<void()>;

/// Says what the spouts of a dataflow may commit, and when.
class Commits {
 public:
  /// Of each task that commits.
  using Positions = std::vector<SavedTask>;

  Commits(Environment& environment, Dataflow& dataflow);

  /// No task may be at work.
  Positions positions() const { return collect(committers_, &Committer::position); }

  /// For a run whose state lasts: of all that had been read at the barrier of a checkpoint.
  Commit of_checkpoint(Positions read) const;

  // For any other. It follows what had been read at each barrier through the bolts, in the order of the plan,
  // until none of them holds any of it.
  /// Before the first turn: see WindowKeeper::resume. The result is for `resume_windows` of all dataflows.
  WrittenWindows resume() const;
  /// For each barrier: of the latest positions up to which everything has now gone to the outputs, if any are
  /// new.
  std::optional<Commit> advance(Positions read, const BoltHoldings& holdings);
  /// Once every task has ended.
  Commit of_end(const BoltHoldings& holdings) const;

 private:
  struct Pending {
    Positions positions;
    /// By component, of the bolts that it has passed.
    std::vector<WindowProgress> windows;
    /// The first bolt that may still hold its rows, and the end of the windows in which it does.
    size_t holder = 0;
    std::optional<int64_t> until;
  };

  void follow(Pending& pending, const BoltHoldings& holdings) const;

  const Plan& plan_;
  std::vector<Committer> committers_;
  /// Those that spouts which commit reach.
  std::vector<size_t> bolts_;
  /// Oldest first.
  std::deque<Pending> pending_;
};

/// Adds to what is known to be written.
void merge_written(WrittenWindows& written, const WrittenWindows& more);
/// Before the first turn.
void resume_windows(Dataflow& dataflow, const WrittenWindows& written);

}  // namespace storm
