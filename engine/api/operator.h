#pragma once

#include <optional>

#include "engine/api/context.h"
#include "engine/api/coroutine.h"
#include "engine/api/output.h"
#include "engine/api/rows.h"
#include "engine/api/state.h"
#include "engine/api/window.h"

namespace storm {

class WindowKeeper;

/// One task of a spout. Its constructor checks that it can start, and throws a RunError if not.
class Spout {
 public:
  virtual ~Spout() = default;

  /// Emits until its input ends, numbering its records by `source`. It pauses at least once a batch,
  /// with every record that it has numbered emitted; a run that is stopped does not resume it.
  virtual Coroutine run(Source& source, Output& out) = 0;

  /// Called before `run` if a last checkpoint will follow its end. `run` may then leave out the records that
  /// may yet grow, such as a line with no line end, so that this checkpoint does not count them as read.
  virtual void allow_deferring() {}
  /// Whether `run`, which has ended, left any out.
  virtual bool has_deferred() const { return false; }
  /// Emits those, as `run` would have.
  virtual Coroutine run_deferred(Source& /*source*/, Output& /*out*/) { return {}; }

  /// One with Acking::ByItself is told of a stop instead, and is resumed until it ends.
  virtual void stop() {}
  /// Of such a spout: it has nothing new to give, and only waits for what is pending.
  virtual bool exhausted() const { return false; }

  /// Of one that ends though its splits go on, so that a later run may find older records in any: their
  /// number.
  virtual std::optional<size_t> finite_splits() const { return std::nullopt; }

  /// The records that are due and not yet emitted. Unlike all else, this is called from any thread at any
  /// time.
  virtual uint64_t backlog(Instant /*now*/) const { return 0; }

  /// Writes how far it has read. Called before `run`, at any pause of it, and after it has ended or was
  /// stopped.
  virtual void save(StateWriter& /*state*/) {}
  /// Called before all else, with what an earlier run saved: once, or as Rescales says. Throws a RunError if
  /// it cannot go on from there. `ended`: the task that saved it had ended, and will not be run again.
  virtual void restore(StateReader& /*state*/, bool /*ended*/) {}
  /// If its plan `commits`: all that it had given when it saved this is in a checkpoint or written out.
  /// Called from any thread, even while it runs, and may wait a few seconds.
  virtual void commit(StateReader& /*state*/) {}
  /// If its plan `commits`: what commits in its place where windows follow and no state is saved.
  virtual WindowKeeper* window_keeper() { return nullptr; }
};

/// One task of a bolt. Calls never overlap, and each call's Coroutine is done before the next is made.
/// Text in the rows is valid only until then, so state copies what it keeps.
class Bolt {
 public:
  virtual ~Bolt() = default;

  virtual Coroutine process(Rows rows, Output& out) = 0;

  /// Windows have closed: its own if its plan has a `window`, else those of its inputs.
  virtual Coroutine advance(Watermark /*watermark*/, Output& /*out*/) { return {}; }

  /// What it holds and may yet emit with an event time that its watermark has passed.
  virtual Horizon held() const { return {}; }
  /// While `advance` is paused: how far it has got, so that the receivers need not hold a flood of windows.
  virtual Horizon advanced() const { return Horizon::before_all_time(); }
  /// Of a bolt with a `window`: once the watermark is at `closed`, it needs no tuple from before the result.
  virtual int64_t settled(int64_t closed) const { return closed; }

  /// All rows of this input have been processed. Called once for each input.
  virtual Coroutine input_ended(size_t /*input*/, Output& /*out*/) { return {}; }

  /// No more rows will come but replays, until all that are tracked have been acked, and those that spouts
  /// have deferred. Called at most once.
  virtual void input_exhausted() {}

  /// A tick tuple, if the plan `takes_ticks` and the topology gives it a period.
  virtual Coroutine tick(Output& /*out*/) { return {}; }

  /// Every input has ended. This is the last call, and closes every window.
  virtual Coroutine finish(Output& /*out*/) { return {}; }

  /// When to call `wake`. Asked again after every call.
  virtual std::optional<Instant> alarm() const { return std::nullopt; }
  /// A descriptor for whose being readable to call `wake` too. It may then also be called for no reason.
  virtual std::optional<int> awaited() const { return std::nullopt; }
  virtual Coroutine wake(Output& /*out*/) { return {}; }

  /// How many of the latest rows it may still emit for. The rounds that they came in wait for them.
  virtual uint64_t unsettled_rows() const { return 0; }

  /// A checkpoint is due, and no rows are on their way to it: emits or writes out all that it only delays.
  virtual Coroutine flush(Output& /*out*/) { return {}; }
  /// Asked after `flush`: whether it has yet to emit or write for some row that it was given.
  virtual bool holds_rows() const { return false; }
  /// Does ahead of `save` what can be done side by side with other tasks. It need not be called.
  virtual void prepare_to_save() {}
  /// Called after `flush`, while no task of the run is at work, so task 0 may save what all tasks share.
  virtual void save(StateWriter& /*state*/) {}
  /// Asked after `save`: whether users' code has changed any of its variables, which stay with their task.
  virtual bool has_variables() const { return false; }
  /// Called before all else and in the order of the tasks, with what an earlier run saved: once, or as
  /// Rescales says.
  virtual void restore(StateReader& /*state*/) {}
  /// Of a bolt with its own windows by `time`: an earlier run has written those that
  /// end by this time, and some of their rows will not come again. It emits none of them. An `unseen` row
  /// that belongs in one is late.
  virtual void resume(int64_t /*written*/) {}
};

}  // namespace storm
