#include "engine/runtime/schedule/conductor.h"

#include <algorithm>

#include "engine/runtime/schedule/early_ends.h"

namespace storm {

std::vector<bool> gatekeepers_of(const Plan& plan, size_t spout) {
  const size_t after = *plan.components[spout].start_after;
  std::vector<bool> gatekeepers = plan.downstream_of(after);
  gatekeepers[after] = true;
  return gatekeepers;
}

Conductor::Conductor(const Plan& plan) : plan_(plan) {
  orders_.spouts.resize(plan.components.size());
  for (size_t index = 0; index < plan.components.size(); ++index) {
    unfinished_ += standings_.emplace_back(plan.components[index].tasks).size();
    if (!plan.components[index].start_after) continue;
    Gate& gate = gates_.emplace_back(Gate{index});
    const std::vector<bool> gatekeepers = gatekeepers_of(plan, index);
    for (size_t other = 0; other < gatekeepers.size(); ++other) {
      for (size_t task = 0; gatekeepers[other] && task < plan.components[other].tasks; ++task)
        gate.waiting_for.insert({other, task});
    }
  }
}

bool Conductor::note(TaskAddress address, const Standing& standing) {
  const Standing before = std::exchange(standings_[address.component][address.task], standing);
  if (standing.ended) {
    --unfinished_;
  } else if (is_raised() && standing.barrier == orders_.barrier && before.barrier != standing.barrier) {
    ++frozen_;
  }
  const bool has_opened = open_gates(address, standing);
  const bool has_read_all = orders_.spouts[address.component].holds_end && !before.awaits_end &&
                            (standing.awaits_end || standing.ended);
  return (has_read_all && settle_ends()) || has_opened;
}

bool Conductor::open_gates(TaskAddress address, const Standing& standing) {
  bool has_opened = false;
  for (Gate& gate : gates_) {
    if (std::ranges::count(standing.opened_gates, gate.spout) > 0 && gate.waiting_for.erase(address) > 0 &&
        gate.waiting_for.empty())
      has_opened = orders_.spouts[gate.spout].is_released = true;
  }
  return has_opened;
}

/// The tasks of a spout end together. True if some are let end.
bool Conductor::settle_ends() {
  std::vector<bool> reading(standings_.size());
  bool some_wait = false;
  for (size_t index = 0; index < reading.size(); ++index) {
    if (!orders_.spouts[index].holds_end) continue;
    for (const Standing& task : standings_[index]) {
      reading[index] = reading[index] || (!task.ended && !task.awaits_end);
      some_wait = some_wait || (!task.ended && task.awaits_end);
    }
  }
  if (std::ranges::count(reading, true) == 0) {
    awaits_last_barrier_ = some_wait;
    return false;
  }
  bool has_let_end = false;
  for (size_t index = 0; index < reading.size(); ++index) {
    bool& holds_end = orders_.spouts[index].holds_end;
    if (!holds_end || reading[index] || !must_end_early(plan_, index, reading)) continue;
    holds_end = false;
    has_let_end = true;
  }
  return has_let_end;
}

bool Conductor::is_reading() const {
  for (size_t index = 0; index < standings_.size(); ++index) {
    if (plan_.components[index].is_spout() && !std::ranges::all_of(standings_[index], &Standing::ended))
      return true;
  }
  return false;
}

void Conductor::stop_spouts() {
  orders_.stopping = true;
  let_all_end();
}

void Conductor::raise_barrier() {
  ++orders_.barrier;
}

void Conductor::lift_barrier() {
  orders_.lifted = orders_.barrier;
  frozen_ = 0;
}

void Conductor::hold_last_end() {
  for (size_t index = 0; index < standings_.size(); ++index)
    orders_.spouts[index].holds_end = plan_.components[index].is_spout();
}

void Conductor::let_all_end() {
  awaits_last_barrier_ = false;
  for (Orders::ForSpout& spout : orders_.spouts) spout.holds_end = false;
}

}  // namespace storm
