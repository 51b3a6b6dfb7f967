#pragma once

#include <future>
#include <thread>

#include "engine/runtime/checkpoint/commits.h"
#include "engine/runtime/checkpoint/recorder.h"
#include "engine/runtime/schedule/driver.h"

namespace storm {

/// Stops a run at a barrier every little while, to save its state or, without a folder, only to learn what
/// its spouts may commit. Waiting for the disk and for brokers happens on another thread while the run goes
/// on.
class Checkpointer {
 public:
  /// With a folder, the run's last spout waits for a checkpoint before it ends, so that a later run can add
  /// to its totals. `interval` is absent if that one and the one of a stop are to be the only ones.
  /// The ledger may be null.
  Checkpointer(Environment& environment, Dataflow& dataflow, StateFolder* folder, Ledger* ledger,
               std::optional<Duration> interval);

  /// For a run that commits, before its first turn.
  void resume_commits();

  /// When to call `step` next, and a descriptor that is readable when to call it sooner.
  Instant next_step() const;
  int fd() const { return written_.fd(); }

  /// Does what is due. False once the run has stopped at its last checkpoint. Throws if one was not written.
  bool step(Driver& driver);
  /// Has the run stop at the next checkpoint. False if it saves no state, and so has to drain instead.
  bool stop_at_next();
  /// For a run whose spouts are cut short, which is nothing to go on from.
  void give_up(Driver& driver);
  /// Waits for the last checkpoint. `complete`: every task has ended, and all results are written.
  void finish(bool complete);

  /// Whether it saves checkpoints or commits as the run goes on.
  bool keeps_progress() const { return folder_ != nullptr || interval_; }
  /// When the last barrier was raised whose checkpoint is stored and whose commits are made, if any was.
  std::optional<Instant> confirmed_at() const { return confirmed_at_; }
  /// The same for one that is not that far yet.
  std::optional<Instant> unconfirmed_since() const {
    return draining_ || writing_.valid() ? std::optional(raised_at_) : std::nullopt;
  }

 private:
  void go_on(Instant stopped_at);
  void save();
  void write_behind(std::optional<Checkpoint> checkpoint, Commit commit);

  Environment& environment_;
  Dataflow& dataflow_;
  StateFolder* folder_;
  Ledger* ledger_;
  std::optional<Duration> interval_;
  Commits commits_;
  Recorder recorder_;
  Instant due_;
  Instant raised_at_{};
  std::optional<Instant> confirmed_at_;
  bool draining_ = false;
  bool stopping_ = false;
  bool given_up_ = false;
  Event written_;
  std::future<void> writing_;
  /// Last, so that it is waited for first.
  std::jthread writer_;
};

}  // namespace storm
