#pragma once

#include <functional>
#include <optional>

#include "engine/runtime/checkpoint/ledger.h"
#include "engine/runtime/progress/message.h"
#include "engine/runtime/task/environment.h"
#include "engine/stats/stats.h"

namespace storm {

/// What a run takes from the last one, and leaves for the next.
struct Continuity {
  /// It must have been through fit_checkpoint.
  std::optional<Checkpoint> resume_from;
  StateFolder* save_to = nullptr;
  /// Whether spouts may tell their sources what has been dealt with.
  bool commits = false;
  Duration interval = std::chrono::seconds(1);
  /// They have been taken. The run fails if one is lost.
  std::vector<std::unique_ptr<Lease>> leases;
  /// If the plan has exactly-once sinks.
  std::unique_ptr<Ledger> ledger;
};

struct LocalOptions {
  size_t threads = 1;
  /// The spouts stop after this long, or once this descriptor is readable, and the rest drains. A run that
  /// saves its state stops at a checkpoint instead.
  std::optional<Duration> duration;
  std::optional<int> stop_fd;
  int stdout_fd = 1;
  /// For a caller that shares the terminal with the rows. Called on a thread of its own.
  WriteAll write_stdout = write_all;
  Log log;
  /// The files that the caller has read, and those that it will write afterwards: see Sinks::will_write.
  std::vector<std::string> also_read;
  std::vector<std::string> also_written;
  /// If set, called a few times a second on the caller's thread.
  std::function<void(const ReadProgress&, Instant)> on_progress;

  /// On a virtual clock, where a tuple that crosses workers arrives `hop` later.
  bool simulate = false;
  Duration hop{};

  /// The length of the timeline's intervals. If set, `on_interval` is called at the end of each, on the
  /// caller's thread, with the stats so far.
  Duration stats_interval = std::chrono::seconds(1);
  std::function<void(const RunStats&)> on_interval;
  /// See Dataflow::Options::on_rows. Calls never overlap.
  std::function<void(const Envelope&)> on_rows;
  Tap tap;
  /// If set, these are called on the caller's thread: a few times a second, and when a run fails that has
  /// begun.
  std::function<void(const RunStatus&)> on_status;
  std::function<void(const RunStats&)> on_failure;

  /// Whenever this event is raised, `new_placement` is asked for a copy of the plan with other executors.
  const Event* rebalance = nullptr;
  std::function<std::optional<Plan>()> new_placement;
};

/// Runs a plan on this machine until its input ends, it is stopped or its only output is closed. All results
/// are written when it returns. Throws a RunError if it cannot start or fails.
RunStats run_locally(const Plan& plan, const RunSettings& settings, const LocalOptions& options,
                     Continuity continuity = {});

}  // namespace storm
