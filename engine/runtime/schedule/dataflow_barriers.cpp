#include <algorithm>

#include "engine/runtime/schedule/dataflow.h"
#include "engine/runtime/schedule/early_ends.h"

namespace storm {

void Dataflow::raise_barrier(Instant now) {
  ++barrier_;
  raised_ = true;
  for (size_t index = 0; index < slots_.size(); ++index) {
    if (slots_[index].is_spout) nudge(index, now);
  }
}

void Dataflow::let_all_end() {
  awaits_last_barrier_ = false;
  for (Slot& slot : slots_) slot.ending = Ending::Free;
}

void Dataflow::lift_barrier(Instant now) {
  raised_ = false;
  frozen_ = 0;
  for (size_t index = 0; index < slots_.size(); ++index) {
    if (slots_[index].state != State::Frozen) continue;
    slots_[index].state = State::Ready;
    update(index, now);
  }
}

void Dataflow::hold_last_end() {
  for (Slot& slot : slots_) slot.ending = slot.is_spout ? Ending::WillWait : Ending::Free;
}

/// The tasks of a spout end together.
void Dataflow::settle_ends(Instant now) {
  const auto reads = [](const Slot& slot) { return slot.ending == Ending::WillWait; };
  if (std::ranges::none_of(slots_, reads)) {
    awaits_last_barrier_ = std::ranges::count(slots_, Ending::Waits, &Slot::ending) > 0;
    return;
  }
  std::vector<bool> reading(plan_.components.size());
  for (size_t index = 0; index < reading.size(); ++index)
    reading[index] = std::ranges::any_of(slots_of(index), reads);
  for (size_t index = 0; index < reading.size(); ++index) {
    if (plan_.components[index].is_spout() && !reading[index] && must_end_early(plan_, index, reading))
      let_end(index, now);
  }
}

void Dataflow::let_end(size_t spout, Instant now) {
  for (size_t index = first_slot_[spout]; index < first_slot_[spout] + slots_of(spout).size(); ++index) {
    if (std::exchange(slots_[index].ending, Ending::Free) == Ending::Waits) nudge(index, now);
  }
}

}  // namespace storm
