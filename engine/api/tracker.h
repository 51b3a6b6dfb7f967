#pragma once

#include <span>
#include <vector>

#include "engine/tuple/batch.h"

namespace storm {

/// What became of a spout's tracked tuple, and of all that stems from it.
struct Outcome {
  uint64_t position = 0;
  bool failed = false;
  /// It has not failed, but a bolt has dropped some of it. It is neither to be acked nor to be replayed.
  bool dropped = false;
};

/// A task's part in tracking, for an operator that acks for itself, such as one with a child process.
///
/// A row's origin is the root of its tree, so emitting with an origin anchors. A tree is complete once
/// none of its rows is on its way and nobody holds it.
class Tracker {
 public:
  virtual ~Tracker() = default;

  virtual bool tracks(Origin origin) const = 0;

  /// For a bolt: keeps the tree of a tracked row open after `process`, until one `ack`, `fail` or `drop`.
  virtual void hold(Origin origin) = 0;
  virtual void ack(Origin origin) = 0;
  virtual void fail(Origin origin) = 0;
  /// For a row that is still unacked when its spouts have nothing new, so that a replay would fare no better.
  virtual void drop(Origin origin) = 0;
  /// The origin of a row that belongs to all these trees, which the task holds. To be emitted with before
  /// the next pause.
  virtual Origin join(std::span<const Origin> trees) = 0;

  /// For a spout: begins the tree of a record that it emits before its next pause.
  virtual void open(Origin record) = 0;
  /// The trees that have ended since the last call. The task is resumed when there are some.
  virtual std::vector<Outcome> take_outcomes() = 0;
  /// The trees whose outcome has not been taken, and how many more `topology.max.spout.pending` allows.
  virtual size_t pending() const = 0;
  virtual size_t room() const = 0;
};

}  // namespace storm
