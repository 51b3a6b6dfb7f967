#include "engine/runtime/checkpoint/recorder.h"

#include <algorithm>

namespace storm {

Instant next_barrier_due(Instant raised, Instant now, Duration pause, Duration interval) {
  // State too large to save every interval is saved less often, so that a run works this many times as long
  // as it stands still.
  constexpr int kWorkPerPause = 19;
  // The time that the queues took to drain is part of the interval, but the spouts get half of it at least.
  return std::max({raised + interval, now + interval / 2, now + kWorkPerPause * pause});
}

bool Recorder::has_moved(const Tally& tally) {
  std::vector<uint64_t> seen;
  for (const TaskTally& task : tally)
    seen.insert(seen.end(), {task.position, task.stats.executed + task.stats.emitted});
  return std::exchange(last_seen_, seen) != seen;
}

std::optional<Receipts> Recorder::seal(const Tally& tally) {
  if (ledger_ == nullptr) return std::nullopt;
  passed_at_last_checkpoint_ = count_passed_rows(tally);
  return ledger_->seal(std::ranges::any_of(tally, [&](const TaskTally& task) {
    return plan_.components[task.address.component].is_spout() && task.stats.emitted > 0;
  }));
}

void Recorder::commit(const Checkpoint& checkpoint) const {
  if (!checkpoint.awaits_commit()) return;
  for (const Component& spout : plan_.components) {
    if (!spout.as_spout.enlist) continue;
    for (const SavedTask& task : checkpoint.components.at(spout.id).tasks) {
      StateReader state = task.reader();
      SavedProgress::read(state, true);
      spout.as_spout.enlist(state, ledger_->transaction());
    }
  }
  ledger_->commit();
}

void Recorder::finish(const Tally& tally, const Log& log) const {
  if (ledger_ == nullptr) return;
  const bool has_passed_rows = count_passed_rows(tally) > passed_at_last_checkpoint_;
  if (ledger_->finish(has_passed_rows ? Ledger::Ending::Rows : Ledger::Ending::Totals)) return;
  log(LogEntry::labelled(
      Severity::Note, "",
      "nothing new was read, so the final results that an earlier run has committed are not written again"));
}

uint64_t Recorder::count_passed_rows(const Tally& tally) const {
  std::vector<bool> reaches_sink(plan_.components.size());
  for (size_t index = plan_.components.size(); index-- > 0;) {
    const Component& component = plan_.components[index];
    const std::optional<Keying>& keying = component.keying();
    if (keying && (keying->result == Keying::Result::Totals || keying->result == Keying::Result::Ranking))
      continue;
    reaches_sink[index] =
        component.destination.transaction || std::ranges::any_of(component.outputs, [&](size_t edge) {
          return static_cast<bool>(reaches_sink[plan_.edges[edge].to]);
        });
  }
  uint64_t rows = 0;
  for (const TaskTally& task : tally) {
    const Component& component = plan_.components[task.address.component];
    if (reaches_sink[task.address.component] && (component.keying() || component.window()))
      rows += task.stats.emitted;
  }
  return rows;
}

}  // namespace storm
