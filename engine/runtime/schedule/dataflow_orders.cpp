// What a Dataflow tells the run's Conductor, and does on its orders.

#include <algorithm>

#include "engine/runtime/schedule/dataflow.h"

namespace storm {

void Dataflow::conduct(void (Conductor::*change)(), Instant now) {
  (conductor_.*change)();
  obey(conductor_.orders(), now);
}

void Dataflow::obey(const Orders& orders, Instant now) {
  const bool stops = orders.stopping && !orders_.stopping;
  if (stops) note_arrears(now);
  const Orders before = std::exchange(orders_, orders);
  for (size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (slot.state == State::Frozen && slot.standing.barrier <= orders.lifted) {
      slot.state = State::Ready;
      update(index, now);
    }
    if (!slot.is_spout || !slot.task) continue;
    const Orders::ForSpout& was = before.spouts[slot.component];
    const Orders::ForSpout& is = orders.spouts[slot.component];
    const bool may_end = was.holds_end && !is.holds_end && slot.standing.awaits_end;
    if (stops || may_end || orders.barrier != before.barrier || is.is_released != was.is_released)
      nudge(index, now);
  }
}

void Dataflow::note_arrears(Instant now) {
  for (const Slot& slot : slots_) {
    Backlog& seen = backlogs_[slot.component];
    if (!slot.is_spout || !slot.task || slot.state == State::Done || seen.arrears) continue;
    const uint64_t last = look_at_backlog(slot.component, now);
    seen.arrears = Arrears{now, seen.first.value_or(last), last};
  }
}

void Dataflow::pass_on_orders(const Slot& spout) const {
  const auto [is_released, holds_end] = orders_.spouts[spout.component];
  if (is_released) spout.task->release();
  if (orders_.stopping) spout.task->stop();
  spout.task->stop_at(orders_.barrier);
  spout.task->hold_end(holds_end);
}

void Dataflow::review_standing(size_t index, Instant now) {
  Slot& slot = slots_[index];
  Standing& standing = slot.standing;
  const auto opens = [&](size_t spout) {
    if (!slot.task->has_passed(plan_.components[*plan_.components[spout].start_after])) return false;
    standing.opened_gates.push_back(spout);
    return true;
  };
  const bool has_opened = std::erase_if(slot.kept_gates, opens) > 0;
  const std::tuple latest(slot.task->barrier(), slot.task->awaits_end(), slot.state == State::Done);
  auto known = std::tie(standing.barrier, standing.awaits_end, standing.ended);
  if (latest == known && !has_opened) return;
  known = latest;
  if (options_.network != nullptr) return options_.network->report(address_of(index), standing);
  if (conductor_.note(address_of(index), standing)) obey(conductor_.orders(), now);
}

bool Dataflow::stands_still() const {
  return orders_.barrier > orders_.lifted && std::ranges::all_of(own_slots_, [&](size_t index) {
           return slots_[index].state == State::Frozen || slots_[index].state == State::Done;
         });
}

}  // namespace storm
