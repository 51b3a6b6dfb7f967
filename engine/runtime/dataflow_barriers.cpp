#include <algorithm>

#include "engine/runtime/dataflow.h"

namespace storm {
namespace {

/// Whether a spout that has read all may not wait for the others: they might never end, or a join that
/// streams would have to put all their rows aside.
bool ends_at_once(const Plan& plan, size_t spout) {
  if (!plan.components[spout].is_spout()) return false;
  const std::vector<bool> reached = plan.downstream_of(spout);
  for (size_t index = 0; index < reached.size(); ++index) {
    const Blueprint& other = plan.components[index].blueprint;
    if (index != spout && plan.components[index].is_spout() && (!other.paths || other.external)) return true;
    const std::optional<Keying>& keying = other.keying;
    if (reached[index] && keying && keying->result == Keying::Result::Join && !keying->whole_keys)
      return true;
  }
  return false;
}

}  // namespace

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
  for (size_t index = 0; index < plan_.components.size(); ++index) {
    if (std::ranges::none_of(slots_of(index), reads) && ends_at_once(plan_, index)) let_end(index, now);
  }
}

void Dataflow::let_end(size_t spout, Instant now) {
  for (size_t index = first_slot_[spout]; index < first_slot_[spout] + slots_of(spout).size(); ++index) {
    if (std::exchange(slots_[index].ending, Ending::Free) == Ending::Waits) nudge(index, now);
  }
}

}  // namespace storm
