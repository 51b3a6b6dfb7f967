#pragma once

#include "engine/runtime/checkpoint/checkpointer.h"
#include "engine/runtime/local_run.h"
#include "engine/stats/timeline.h"

namespace storm {

/// Watches over a run from the caller's thread: it keeps the timeline, and acts on all that comes from
/// outside.
class RunMonitor {
 public:
  RunMonitor(Driver& driver, Dataflow& dataflow, Environment& environment, const LocalOptions& options,
             Timeline& timeline, Checkpointer& checkpointer, std::span<const std::unique_ptr<Lease>> leases)
      : driver_(driver),
        dataflow_(dataflow),
        environment_(environment),
        options_(options),
        timeline_(timeline),
        checkpointer_(checkpointer),
        leases_(leases) {}
  RunMonitor(const RunMonitor&) = delete;
  RunMonitor& operator=(const RunMonitor&) = delete;
  /// However the run ends, the driver waits for the turns under way, so an endless script must give up.
  ~RunMonitor() { environment_.stopping = true; }

  /// Returns when the driver is done, or there is no point in going on.
  void watch();
  bool was_interrupted() const { return interrupted_; }

 private:
  RunStats stats();
  RunStatus status(Instant now);
  void look_around(Instant now);
  void end_interval(Instant now);
  void begin_to_stop(Instant now);
  void explain_slow_drain();
  void warn_of_lost_progress();

  Driver& driver_;
  Dataflow& dataflow_;
  Environment& environment_;
  const LocalOptions& options_;
  Timeline& timeline_;
  Checkpointer& checkpointer_;
  std::span<const std::unique_ptr<Lease>> leases_;
  bool interrupted_ = false;
  bool stopping_ = false;
  Instant stop_at_ = options_.duration.value_or(Instant::max());
  Instant slow_drain_at_ = Instant::max();
  /// When to `look_around` next.
  Instant look_at_ = Instant::max();
  Instant interval_end_ = options_.stats_interval;
};

}  // namespace storm
