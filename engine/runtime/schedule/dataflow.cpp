#include "engine/runtime/schedule/dataflow.h"

#include <algorithm>

#include "engine/base/collect.h"

namespace storm {
namespace {

/// A task is given about this much work at once.
constexpr Duration kWorkAtOnce = std::chrono::milliseconds(50);
/// Besides in the timeline, a spout's backlog is looked at in its turns, at most this often.
constexpr Duration kBacklogInterval = std::chrono::milliseconds(10);

}  // namespace

bool Dataflow::is_full(const Slot& slot) const {
  const Load most = slot.window ? slot.window->most
                                : Load{std::min(slot.most_tuples, pacing_.queue_tuples(slot.component)),
                                       pacing_.queue_bytes(slot.component)};
  return slot.queue.load.tuples >= most.tuples || slot.queue.load.bytes >= most.bytes;
}

Dataflow::Dataflow(Environment& environment, Options options)
    : plan_(environment.plan),
      options_(std::move(options)),
      pacing_(plan_, !environment.clock.is_virtual(), options_.threads),
      backlogs_(plan_.components.size()) {
  for (size_t index = 0; index < plan_.components.size(); ++index) add_slots(environment, index);
  for (size_t spout = 0; spout < plan_.components.size(); ++spout) {
    if (!plan_.components[spout].start_after) continue;
    const std::vector<bool> gatekeepers = gatekeepers_of(plan_, spout);
    for (Slot& slot : slots_) {
      if (gatekeepers[slot.component]) slot.kept_gates.push_back(spout);
    }
  }
  form_executors(plan_, Instant());
  for (Slot& slot : slots_) {
    if (slot.window) set_window(slot, allowance_of(slot).tuples);
  }
}

void Dataflow::add_slots(Environment& environment, size_t component) {
  const Component& planned = plan_.components[component];
  const size_t own_before = own_slots_.size();
  first_slot_.push_back(slots_.size());
  for (size_t task = 0; task < planned.tasks; ++task) {
    Slot slot{.component = component, .is_spout = planned.is_spout()};
    if (options_.network == nullptr || options_.network->is_here({component, task})) {
      slot.task = make_task(environment, component, task);
      own_slots_.push_back(slots_.size());
    } else {
      slot.window = std::make_unique<Window>();
      slot.state = State::Away;
    }
    slots_.push_back(std::move(slot));
  }
  if (own_slots_.size() - own_before < planned.tasks) pacing_.go_by_one_task(component);
}

std::vector<TaskAddress> Dataflow::tasks() const {
  return collect(own_slots_, [&](size_t index) { return address_of(index); });
}

void Dataflow::form_executors(const Plan& placed, Instant now) {
  executors_.clear();
  ready_.clear();
  ranges_.clear();
  pacing_.place(placed);
  for (const Component& component : placed.components) {
    const size_t first = first_slot_[ranges_.size()];
    ranges_.push_back(component.executors);
    for (const ExecutorPlan& range : component.executors) {
      if (!component.runs_in) executors_.push_back({.first_slot = first + range.first_task});
      const size_t executor = component.runs_in
                                  ? slots_[first_slot_[*component.runs_in] + range.first_task].executor
                                  : executors_.size() - 1;
      for (Slot& slot : std::span(slots_).subspan(first + range.first_task, range.tasks)) {
        slot.executor = executor;
        slot.most_tuples = std::max<size_t>(1, plan_.config.receive_buffer_size / range.tasks);
        slot.listed = slot.blocked = false;
      }
    }
  }
  for (size_t slot = 0; slot < slots_.size(); ++slot) update(slot, now);
}

void Dataflow::rebalance(const Plan& placed, Instant now) {
  for (const size_t slot : own_slots_) {
    // It goes back into its pause once its new executor is free.
    if (slots_[slot].pause.reason == Pause::Reason::Busy) wake(slot, now);
    update(slot, now);
    slots_[slot].task->relocate(placed);
  }
  form_executors(placed, now);
}

/// A thread likes one whose state is still in its core's cache, but none is put off for long.
Dataflow::Executor& Dataflow::take_ready(size_t thread) {
  constexpr ptrdiff_t kChoices = 8;
  constexpr size_t kMostPassedOver = 8;
  const auto choices =
      std::ranges::subrange(ready_.begin(), ready_.begin() + std::min(kChoices, std::ssize(ready_)));
  auto chosen = std::ranges::find(choices, thread, [&](size_t index) { return executors_[index].thread; });
  if (chosen == choices.end() || executors_[ready_.front()].passed_over++ >= kMostPassedOver)
    chosen = ready_.begin();
  Executor& executor = executors_[*chosen];
  ready_.erase(chosen);
  executor.thread = thread;
  executor.passed_over = 0;
  return executor;
}

std::optional<Dataflow::Turn> Dataflow::begin_turn(Instant now, size_t thread) {
  if (ready_.empty()) return std::nullopt;
  Executor& executor = take_ready(thread);
  const size_t index = executor.runnable.front();
  executor.runnable.pop_front();
  Slot& slot = slots_[index];
  slot.listed = slot.nudged = false;
  slot.state = State::Running;
  slot.busy += now - std::exchange(slot.busy_since, now).value_or(now);
  slot.task->pace(pacing_.batch_rows(slot.component));
  if (slot.is_spout) {
    if (now >= backlogs_[slot.component].next_look) look_at_backlog(slot.component, now);
    pass_on_orders(slot);
  } else if (slot.pause.reason == Pause::Reason::Input) {
    hand_over_queue(index, now);
  }
  return Turn{index, slot.task.get()};
}

/// A slow task takes its queue bit by bit, so that its senders go on at its pace instead of in bursts.
size_t Dataflow::Slot::messages_at_once() const {
  const double tuples =
      static_cast<double>(counts.executed) * to_seconds(kWorkAtOnce) / std::max(to_seconds(busy), 1e-9);
  size_t count = 0;
  for (size_t taken = 0; count < queue.messages.size() && static_cast<double>(taken) <= tuples; ++count) {
    taken += queue.messages[count].rows.size;
  }
  return count;
}

void Dataflow::hand_over_queue(size_t index, Instant now) {
  Slot& slot = slots_[index];
  const size_t count = slot.messages_at_once();
  Queue& queue = slot.queue;
  std::vector<Message> given = std::exchange(queue.messages, {});
  const auto rest = given.begin() + static_cast<ptrdiff_t>(count);
  queue.messages.assign(std::make_move_iterator(rest), std::make_move_iterator(given.end()));
  given.erase(rest, given.end());
  for (const Message& message : given) {
    queue.load -= load_of(message);
    if (message.wants_credit) options_.network->give_credit(address_of(index), message, allowance_of(slot));
  }
  slot.task->receive(std::move(given), queue.messages.empty() ? now : queue.messages.front().sent);
  if (!is_full(slot)) release_senders(slot, now);
}

void Dataflow::release_senders(Slot& slot, Instant now) {
  for (const size_t sender : slot.queue.senders) {
    --slots_[sender].full_queues;
    update(sender, now);
  }
  slot.queue.senders.clear();
}

void Dataflow::end_turn(const Turn& turn, const std::optional<Pause>& pause, std::vector<Envelope>& outbox,
                        Duration busy, Instant now) {
  Slot& slot = slots_[turn.slot];
  for (Envelope& envelope : outbox) send(turn.slot, envelope, now);
  outbox.clear();
  if (!pause) {
    slot.state = State::Done;
  } else if (slot.task->barrier() > orders_.lifted) {
    slot.pause = *pause;
    slot.state = State::Frozen;
  } else {
    begin_wait(turn.slot, *pause);
  }
  slot.counts = slot.task->stats();
  slot.busy += busy;
  if (!slot.is_spout) measure(turn.slot);
  const bool occupies = slot.state == State::Waiting && slot.pause.reason == Pause::Reason::Busy;
  slot.busy_since = occupies ? std::optional(now) : std::nullopt;
  executors_[slot.executor].active = occupies;
  update(turn.slot, now);
  review_standing(turn.slot, now);
}

void Dataflow::measure(size_t index) {
  Slot& slot = slots_[index];
  const Duration time = slot.busy + slot.counts.busy_elsewhere;
  // A tuple counts as executed from when the bolt is given it.
  const uint64_t tuples =
      slot.pause.reason == Pause::Reason::Input ? slot.counts.executed : slot.paced_tuples;
  pacing_.count_work(slot.component, address_of(index).task, time - slot.paced_time,
                     tuples - slot.paced_tuples);
  slot.paced_time = time;
  slot.paced_tuples = tuples;
}

void Dataflow::send(size_t sender, Envelope& envelope, Instant now) {
  const size_t receiver = index_of({envelope.component, envelope.task});
  Slot& slot = slots_[receiver];
  if (slot.is_spout) return nudge(receiver, now);
  if (!slot.task) return send_away(sender, envelope);
  Message& message = envelope.message;
  count_sent(sender, receiver, envelope, load_of(message));
  if (message.remote && options_.hop > Duration()) {
    message.sent = now + options_.hop;
    in_flight_.emplace_back(receiver, std::move(message));
  } else {
    arrive(receiver, std::move(message), now);
  }
}

void Dataflow::count_sent(size_t sender, size_t receiver, const Envelope& envelope, Load load) {
  Slot& slot = slots_[receiver];
  Queue& queue = slot.queue;
  queue.load += load;
  const size_t from = slots_[sender].component;
  if (load.tuples > 0 && !plan_.components[from].keeps_time_for &&
      !plan_.components[slot.component].keeps_time_for) {
    if (options_.on_rows) options_.on_rows(envelope);
    slot.tuples_sent += load.tuples;
    pacing_.count_sent(from, slot.component, load.tuples);
  }
  if (is_full(slot) && (queue.senders.empty() || queue.senders.back() != sender)) {
    queue.senders.push_back(sender);
    ++slots_[sender].full_queues;
  }
}

void Dataflow::arrive(size_t receiver, Message message, Instant now) {
  slots_[receiver].queue.messages.push_back(std::move(message));
  if (slots_[receiver].pause.reason == Pause::Reason::Input) wake(receiver, now);
}

void Dataflow::begin_wait(size_t index, const Pause& pause) {
  Slot& slot = slots_[index];
  const bool has_input = pause.reason == Pause::Reason::Input && !slot.queue.messages.empty();
  slot.pause = pause;
  if (pause.reason == Pause::Reason::Yield || has_input || slot.nudged) {
    slot.state = State::Ready;
    return;
  }
  slot.state = State::Waiting;
  if (pause.until) deadlines_.emplace(*pause.until, index);
  if (pause.readable) awaited_[index] = *pause.readable;
}

void Dataflow::wake(size_t index, Instant now) {
  Slot& slot = slots_[index];
  if (slot.state != State::Waiting) return;
  if (slot.pause.until) deadlines_.erase({*slot.pause.until, index});
  if (slot.pause.readable) awaited_.erase(index);
  if (slot.busy_since) {
    executors_[slot.executor].active = false;
    // It is in the middle of a tuple, so it goes on before its executor's other tasks and stays busy till
    // then.
    if (slot.full_queues == 0 && !std::exchange(slot.listed, true))
      executors_[slot.executor].runnable.push_front(index);
  }
  slot.state = State::Ready;
  update(index, now);
}

std::optional<Instant> Dataflow::next_deadline() const {
  return earlier(deadlines_.empty() ? std::nullopt : std::optional(deadlines_.begin()->first),
                 in_flight_.empty() ? std::nullopt : std::optional(in_flight_.front().second.sent));
}

void Dataflow::wake_due(Instant now) {
  for (; !in_flight_.empty() && in_flight_.front().second.sent <= now; in_flight_.pop_front()) {
    arrive(in_flight_.front().first, std::move(in_flight_.front().second), now);
  }
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) wake(deadlines_.begin()->second, now);
}

void Dataflow::nudge(size_t index, Instant now) {
  slots_[index].nudged = true;
  wake(index, now);
}

void Dataflow::update(size_t index, Instant now) {
  Slot& slot = slots_[index];
  Executor& executor = executors_[slot.executor];
  if (slot.state == State::Ready && slot.full_queues == 0 && !std::exchange(slot.listed, true)) {
    executor.runnable.push_back(index);
  }
  if (!executor.runnable.empty() && !std::exchange(executor.active, true)) ready_.push_back(slot.executor);

  if (slot.held_since) slot.task->count_held_back(now - *slot.held_since);
  const bool held = slot.state == State::Frozen || (slot.state == State::Ready && slot.full_queues > 0);
  slot.held_since = held ? std::optional(now) : std::nullopt;
  executor.blocked_slots -= slot.blocked ? 1 : 0;
  slot.blocked = (slot.state == State::Ready && slot.full_queues > 0) ||
                 (slot.state == State::Waiting && slot.pause.reason == Pause::Reason::Blocked);
  executor.blocked_slots += slot.blocked ? 1 : 0;
  if (executor.blocked_since) slots_[executor.first_slot].blocked_time += now - *executor.blocked_since;
  executor.blocked_since = executor.blocked_slots > 0 && !executor.active ? std::optional(now) : std::nullopt;
}

uint64_t Dataflow::backlog_of(const Slot& slot, Instant now) const {
  return orders_.stopping || slot.state == State::Done || !slot.task ? 0 : slot.task->backlog(now);
}

uint64_t Dataflow::look_at_backlog(size_t spout, Instant now) {
  uint64_t backlog = 0;
  for (const Slot& slot : slots_of(spout)) backlog += backlog_of(slot, now);
  Backlog& seen = backlogs_[spout];
  seen.peak = std::max(seen.peak, backlog);
  seen.next_look = now + kBacklogInterval;
  seen.first = seen.first.value_or(backlog);
  return backlog;
}

TaskStats Dataflow::stats_of(TaskAddress address, Instant now) const {
  const size_t index = index_of(address);
  const Slot& slot = slots_[index];
  const Executor& executor = executors_[slot.executor];
  TaskStats stats = slot.counts;
  stats.busy = slot.busy + stats.busy_elsewhere + (now - slot.busy_since.value_or(now));
  stats.blocked =
      slot.blocked_time + (now - (executor.first_slot == index ? executor.blocked_since.value_or(now) : now));
  stats.queued = slot.tuples_sent - stats.executed;
  stats.backlog = backlog_of(slot, now);
  return stats;
}

RunStats Dataflow::stats(Instant now) const {
  std::vector<ComponentStats> all;
  for (size_t index = 0; index < plan_.components.size(); ++index) {
    const Component& component = plan_.components[index];
    ComponentStats& stats =
        all.emplace_back(ComponentStats{component.id, component.spec->name, component.is_spout()});
    for (size_t task = 0; task < component.tasks; ++task) stats.tasks.push_back(stats_of({index, task}, now));
    for (const ExecutorPlan& range : ranges_[index])
      stats.executors.push_back({range.worker, range.first_task, range.tasks});
    stats.peak_backlog = backlogs_[index].peak;
    stats.arrears = backlogs_[index].arrears;
  }
  return summarize(plan_, std::move(all), now);
}

}  // namespace storm
