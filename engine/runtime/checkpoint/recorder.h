#pragma once

#include "engine/runtime/checkpoint/ledger.h"
#include "engine/runtime/checkpoint/tally.h"

namespace storm {

/// When to raise the next barrier, as one is lifted. `pause`: the time spent saving for it.
Instant next_barrier_due(Instant raised, Instant now, Duration pause, Duration interval);

/// Says whether the checkpoint of a barrier is worth storing, and keeps a run's Ledger in step with those
/// that are. Each tally is of all tasks, in the order of the plan.
class Recorder {
 public:
  /// The ledger may be null.
  Recorder(const Plan& plan, Ledger* ledger) : plan_(plan), ledger_(ledger) {}

  /// Since it was last asked. An idle run need not write the same state again and again.
  bool has_moved(const Tally& tally);
  /// At the barrier: see Ledger::seal.
  std::optional<Receipts> seal(const Tally& tally);
  /// Once the checkpoint is stored. Any thread may call it.
  void commit(const Checkpoint& checkpoint) const;
  /// Once every task has ended and all results are written.
  void finish(const Tally& tally, const Log& log) const;

 private:
  /// By the joins and the like whose rows reach an exactly-once sink as they are.
  uint64_t count_passed_rows(const Tally& tally) const;

  const Plan& plan_;
  Ledger* ledger_;
  std::vector<uint64_t> last_seen_;
  uint64_t passed_at_last_checkpoint_ = 0;
};

}  // namespace storm
