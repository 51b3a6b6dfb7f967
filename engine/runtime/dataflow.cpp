#include "engine/runtime/dataflow.h"

#include <algorithm>

namespace storm {
namespace {

constexpr size_t kQueueBytes = 512 * kKiB;

}  // namespace

Dataflow::Dataflow(Environment& environment) : plan_(environment.plan) {
  for (size_t component = 0; component < plan_.components.size(); ++component)
    add_tasks(environment, component);
  for (size_t spout = 0; spout < plan_.components.size(); ++spout) {
    if (const auto after = plan_.components[spout].start_after) add_gate(spout, *after);
  }
  unfinished_ = slots_.size();
  for (size_t slot = 0; slot < slots_.size(); ++slot) update(slot, Instant());
}

void Dataflow::add_tasks(Environment& environment, size_t component) {
  const Component& plan = plan_.components[component];
  const auto make_task = plan.is_spout() ? make_spout_task : make_bolt_task;
  first_slot_.push_back(slots_.size());
  for (const ExecutorPlan& range : plan.executors) {
    if (!plan.host) executors_.emplace_back();
    const size_t executor =
        plan.host ? slots_[first_slot_[*plan.host] + range.first_task].executor : executors_.size() - 1;
    for (size_t task = range.first_task; task < range.first_task + range.tasks; ++task) {
      slots_.push_back({.task = make_task(environment, component, task),
                        .component = component,
                        .executor = executor,
                        .state = plan.start_after ? State::Held : State::Ready,
                        .most_tuples = std::max<size_t>(1, plan_.config.receive_buffer_size / range.tasks)});
    }
  }
}

void Dataflow::add_gate(size_t spout, size_t after) {
  Gate& gate = gates_.emplace_back(Gate{spout, &plan_.components[after]});
  const std::vector<bool> downstream = plan_.downstream_of(after);
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].component == after || downstream[slots_[slot].component]) gate.waiting_for.insert(slot);
  }
}

std::optional<Dataflow::Turn> Dataflow::begin_turn(Instant now) {
  if (ready_.empty()) return std::nullopt;
  Executor& executor = executors_[ready_.front()];
  ready_.pop_front();
  const size_t index = executor.runnable.front();
  executor.runnable.pop_front();
  Slot& slot = slots_[index];
  slot.listed = false;
  slot.state = State::Running;
  if (slot.pause.reason == Pause::Reason::Input) hand_over_queue(slot, now);
  if (stopping_) slot.task->stop();
  return Turn{index, slot.task.get()};
}

void Dataflow::hand_over_queue(Slot& slot, Instant now) {
  Queue queue = std::exchange(slot.queue, {});
  slot.task->receive(std::move(queue.messages));
  for (const size_t sender : queue.senders) {
    --slots_[sender].full_queues;
    update(sender, now);
  }
}

void Dataflow::end_turn(const Turn& turn, const std::optional<Pause>& pause, std::vector<Envelope>& outbox,
                        Duration busy, Instant now) {
  Slot& slot = slots_[turn.slot];
  for (Envelope& envelope : outbox) deliver(turn.slot, envelope, now);
  outbox.clear();
  if (pause) {
    begin_wait(turn.slot, *pause);
  } else {
    slot.state = State::Done;
    --unfinished_;
  }
  Executor& executor = executors_[slot.executor];
  executor.busy += busy;
  executor.active = slot.state == State::Waiting && slot.pause.reason == Pause::Reason::Busy;
  if (executor.active) executor.occupied_since = now;
  update(turn.slot, now);
  open_gates(turn.slot, now);
}

void Dataflow::deliver(size_t sender, Envelope& envelope, Instant now) {
  const size_t receiver = first_slot_[envelope.component] + envelope.task;
  Slot& slot = slots_[receiver];
  Queue& queue = slot.queue;
  queue.tuples += envelope.message.rows.size;
  queue.bytes += sizeof(Message) + envelope.message.rows.bytes();
  queue.messages.push_back(std::move(envelope.message));
  const bool full = queue.tuples >= slot.most_tuples || queue.bytes >= kQueueBytes;
  if (full && (queue.senders.empty() || queue.senders.back() != sender)) {
    queue.senders.push_back(sender);
    ++slots_[sender].full_queues;
  }
  if (slot.pause.reason == Pause::Reason::Input) wake(receiver, now);
}

void Dataflow::begin_wait(size_t index, const Pause& pause) {
  Slot& slot = slots_[index];
  slot.pause = pause;
  const bool has_input = pause.reason == Pause::Reason::Input && !slot.queue.messages.empty();
  const bool is_stopped = stopping_ && plan_.components[slot.component].is_spout();
  if (pause.reason == Pause::Reason::Yield || has_input || is_stopped) {
    slot.state = State::Ready;
    return;
  }
  slot.state = State::Waiting;
  if (pause.until) deadlines_.emplace(*pause.until, index);
  if (pause.readable) awaited_[index] = *pause.readable;
}

void Dataflow::wake(size_t slot, Instant now) {
  if (slots_[slot].state != State::Waiting) return;
  if (const auto until = slots_[slot].pause.until) deadlines_.erase({*until, slot});
  awaited_.erase(slot);
  if (slots_[slot].pause.reason == Pause::Reason::Busy) {
    Executor& executor = executors_[slots_[slot].executor];
    executor.busy += now - std::exchange(executor.occupied_since, std::nullopt).value_or(now);
    executor.active = false;
  }
  slots_[slot].state = State::Ready;
  update(slot, now);
}

std::optional<Instant> Dataflow::next_deadline() const {
  return deadlines_.empty() ? std::nullopt : std::optional(deadlines_.begin()->first);
}

void Dataflow::wake_due(Instant now) {
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) wake(deadlines_.begin()->second, now);
}

void Dataflow::open_gates(size_t index, Instant now) {
  for (Gate& gate : gates_) {
    if (!gate.waiting_for.contains(index) || !slots_[index].task->has_passed(*gate.after)) continue;
    gate.waiting_for.erase(index);
    for (size_t task = 0; gate.waiting_for.empty() && task < plan_.components[gate.spout].tasks; ++task) {
      const size_t slot = first_slot_[gate.spout] + task;
      slots_[slot].state = State::Ready;
      update(slot, now);
    }
  }
}

bool Dataflow::stop_spouts(Instant now) {
  stopping_ = true;
  bool any = false;
  for (size_t slot = 0; slot < slots_.size(); ++slot) {
    if (!plan_.components[slots_[slot].component].is_spout() || slots_[slot].state == State::Done) continue;
    wake(slot, now);
    any = true;
  }
  return any;
}

void Dataflow::update(size_t index, Instant now) {
  Slot& slot = slots_[index];
  Executor& executor = executors_[slot.executor];
  if (slot.state == State::Ready && slot.full_queues == 0 && !std::exchange(slot.listed, true)) {
    executor.runnable.push_back(index);
  }
  if (!executor.runnable.empty() && !std::exchange(executor.active, true)) ready_.push_back(slot.executor);

  executor.blocked_slots -= slot.blocked ? 1 : 0;
  slot.blocked = (slot.state == State::Ready && slot.full_queues > 0) ||
                 (slot.state == State::Waiting && slot.pause.reason == Pause::Reason::Blocked);
  executor.blocked_slots += slot.blocked ? 1 : 0;
  if (executor.blocked_since) executor.blocked += now - *executor.blocked_since;
  executor.blocked_since = executor.blocked_slots > 0 && !executor.active ? std::optional(now) : std::nullopt;
}

RunStats Dataflow::stats(Instant now) const {
  std::vector<ComponentStats> all;
  for (const Component& component : plan_.components) {
    const size_t first = first_slot_[all.size()];
    ComponentStats& stats =
        all.emplace_back(ComponentStats{component.id, component.spec->name, component.is_spout()});
    for (size_t task = 0; task < component.tasks; ++task)
      stats.tasks.push_back(slots_[first + task].task->stats());
    for (const ExecutorPlan& range : component.executors) {
      const Executor& executor = executors_[slots_[first + range.first_task].executor];
      stats.executors.push_back(
          {range.worker, range.first_task, range.tasks, executor.busy, executor.blocked});
    }
  }
  return summarize(plan_, std::move(all), now);
}

}  // namespace storm
