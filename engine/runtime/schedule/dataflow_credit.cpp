// For a task in another process, what has been sent to it and not yet credited counts as its queue.

#include <algorithm>

#include "engine/runtime/progress/frontier.h"
#include "engine/runtime/schedule/dataflow.h"

namespace storm {
namespace {

/// What the senders of such a task may have under way together, and each at the least. It is more than a
/// queue holds, since credit takes a while to come.
constexpr size_t kWindowBytes = 8 * kMiB;
constexpr size_t kLeastWindowBytes = 128 * kKiB;
constexpr size_t kCreditsPerWindow = 4;

size_t count_senders(const Plan& plan, const Component& receiver) {
  size_t senders = 0;
  for (const size_t input : receiver.all_inputs()) senders += channels_of(plan, plan.edges[input]);
  return std::max<size_t>(1, senders);
}

}  // namespace

void Dataflow::set_window(Slot& slot, size_t tuples) const {
  const size_t senders = count_senders(plan_, plan_.components[slot.component]);
  slot.window->most = {std::max<size_t>(1, tuples / senders),
                       std::max(kLeastWindowBytes, kWindowBytes / senders)};
}

Allowance Dataflow::allowance_of(const Slot& slot) const {
  return {pacing_.bounds_time() ? pacing_.queue_tuples(slot.component) : slot.most_tuples,
          pacing_.drain_seconds(slot.component)};
}

void Dataflow::send_away(size_t sender, Envelope& envelope) {
  const size_t receiver = index_of({envelope.component, envelope.task});
  Slot& slot = slots_[receiver];
  if (Message& message = envelope.message; message.rows.size > 0) {
    Window& window = *slot.window;
    const Load load = load_of(message);
    count_sent(sender, receiver, envelope, load);
    window.unasked += load;
    message.wants_credit = is_full(slot) || window.unasked.tuples >= window.most.tuples / kCreditsPerWindow ||
                           window.unasked.bytes >= window.most.bytes / kCreditsPerWindow;
    if (message.wants_credit) window.asked.push_back(std::exchange(window.unasked, {}));
  }
  options_.network->send(std::move(envelope));
}

void Dataflow::take_credit(TaskAddress receiver, Allowance allowance, Instant now) {
  Slot& slot = slots_[index_of(receiver)];
  Window& window = *slot.window;
  slot.queue.load -= window.asked.front();
  window.asked.pop_front();
  set_window(slot, allowance.tuples);
  pacing_.learn(receiver.component, allowance.drain_seconds);
  // No further credit would come.
  if (!is_full(slot) || window.asked.empty()) release_senders(slot, now);
}

void Dataflow::take_message(Envelope envelope, Instant now) {
  const size_t receiver = index_of({envelope.component, envelope.task});
  Slot& slot = slots_[receiver];
  if (slot.is_spout) return nudge(receiver, now);
  slot.queue.load += load_of(envelope.message);
  slot.tuples_sent += envelope.message.rows.size;
  arrive(receiver, std::move(envelope.message), now);
}

}  // namespace storm
