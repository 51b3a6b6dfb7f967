#pragma once

#include <deque>

#include "engine/runtime/checkpoint/checkpoint.h"
#include "engine/runtime/dataflow.h"

namespace storm {

/// How far each task of the spouts that commit had read at one moment.
class ReadPositions {
 public:
  /// No task may be at work.
  ReadPositions(const Plan& plan, Dataflow& dataflow);

  /// See Spout::commit.
  void commit() const;

 private:
  std::vector<std::pair<Task*, SavedTask>> tasks_;
};

/// For a run that saves no state: follows what had been read at each barrier through the bolts, in the order
/// of the plan, until none of them holds any of it.
class PendingCommits {
 public:
  PendingCommits(const Plan& plan, Dataflow& dataflow);

  /// At a barrier: the latest positions up to which everything has now gone to the outputs, if any are new.
  std::optional<ReadPositions> advance(ReadPositions latest);

 private:
  struct Pending {
    ReadPositions positions;
    /// The first bolt that may still hold its rows, and the end of the windows in which it does.
    size_t holder = 0;
    std::optional<int64_t> until;
  };

  void follow(Pending& pending) const;

  std::vector<const Task*> bolts_;
  /// Oldest first.
  std::deque<Pending> pending_;
};

}  // namespace storm
