#include "engine/cluster/storm_task.h"

#include <algorithm>
#include <ranges>

namespace storm::cluster {
namespace {

using namespace std::chrono_literals;

/// A Storm task with many channels repeats itself less often, so that repeats stay a small part of its
/// tuples.
Duration repeat_interval(size_t channels) {
  return std::max<Duration>(1s, 10ms * static_cast<int64_t>(channels));
}

}  // namespace

StormTask::StormTask(Environment& environment, const TaskMap& task_map, const Start& start,
                     std::optional<Duration> duration, Worker& worker, OutputRelay& relay)
    : environment_(environment),
      task_map_(task_map),
      own_(task_map.component_at(start.storm_task).component),
      component_(environment.plan.components[own_]),
      worker_(worker),
      relay_(relay),
      trees_(environment, component_),
      outgoing_(environment, task_map, start.storm_task, worker, trees_),
      incoming_(environment, task_map, component_, worker) {
  for (const TaskAddress address : task_map.tasks_in(start.storm_task))
    tasks_.emplace_back(environment, address);
  place_tasks(start);
  environment.sinks.begin();
  if (QueuedTask& spout = tasks_.front(); component_.traits().commits()) {
    committer_.emplace(environment, own_, spout.address().task, *spout.task().spout());
    resuming_ = committer_->keeps_windows();
  }
  background_.push_back(live({start.storm_task, start.worker, environment.clock.epoch()}));
  if (component_.is_spout() && duration) background_.push_back(stop_after(*duration));
  if (component_.is_sink()) background_.push_back(ack_as_written());
}

/// All that a task needs to know is which others are in its own worker.
void StormTask::place_tasks(const Start& start) {
  const std::set<size_t> near(start.neighbours.begin(), start.neighbours.end());
  Plan placed = environment_.plan;
  for (size_t index = 0; index < placed.components.size(); ++index) {
    Component& component = placed.components[index];
    component.executors.clear();
    for (size_t task = 0; task < component.tasks; ++task)
      component.executors.push_back({near.contains(task_map_.storm_task_of({index, task})) ? 0U : 1U, task});
  }
  for (QueuedTask& task : tasks_) task.task().relocate(placed);
}

QueuedTask& StormTask::task_at(TaskAddress address) {
  return *std::ranges::find_if(tasks_, [&](const QueuedTask& task) {
    return task.address().component == address.component && task.address().task == address.task;
  });
}

void StormTask::take_tuple(uint64_t tuple, std::string_view payload) {
  ByteReader in(payload);
  const auto kind = static_cast<PayloadKind>(in.count());
  if (kind == PayloadKind::Credit) {
    outgoing_.take_credit(Heading::read(in));
    worker_.ack(tuple);
  } else if (kind == PayloadKind::Probe) {
    const auto question = static_cast<Question>(in.count());
    const size_t spout = in.count();
    background_.push_back(answer(tuple, question, spout, std::string(in.bytes())));
  } else if (std::optional<Incoming::Arrival> arrival = incoming_.take(tuple, kind, in)) {
    trees_.open(tuple, arrival->message);
    settle_trees();
    const Channel& channel = arrival->receipt.heading.channel;
    task_at({environment_.plan.edges[channel.edge].to, channel.receiver})
        .give(std::move(arrival->message), arrival->receipt);
  } else {
    worker_.fail(tuple);
  }
}

void StormTask::take_outcome(uint64_t message, bool failed) {
  outgoing_.take_outcome(message, failed);
  settle_trees();
}

void StormTask::step() {
  const Instant now = environment_.clock.now();
  if (now >= next_repeat_) {
    outgoing_.repeat();
    next_repeat_ = now + repeat_interval(outgoing_.channels());
  }
  count_held_back(now);
  // A combiner or a timekeeper goes before its sender, so its queue needs no bound.
  for (QueuedTask& task : std::views::reverse(tasks_)) {
    if (is_held_back() || !task.is_ready(now)) continue;
    take_turn(task);
    break;
  }
  background_.remove_if([](const Coroutine& coroutine) {
    if (!coroutine.done()) coroutine.resume();
    return coroutine.done();
  });
  relay_.send();
  count_held_back(environment_.clock.now());
}

void StormTask::count_held_back(Instant now) {
  const Duration time = now - held_since_.value_or(now);
  blocked_ += time;
  for (QueuedTask& task : tasks_) task.task().count_held_back(time);
  held_since_ = is_held_back() ? std::optional(now) : std::nullopt;
}

void StormTask::take_turn(QueuedTask& task) {
  std::vector<Envelope> outbox;
  std::vector<Receipt> receipts;
  task.run(outbox, receipts);
  for (Envelope& envelope : outbox) deliver(task.address(), envelope);
  for (const Receipt& receipt : receipts) {
    trees_.note_processed(receipt.tuple);
    incoming_.give_credit(receipt);
  }
  settle_trees();
}

void StormTask::deliver(TaskAddress sender, Envelope& envelope) {
  const Component& receiver = environment_.plan.components[envelope.component];
  if (receiver.is_spout()) {
    note_ended_trees(envelope);
  } else if (task_map_.component_of(envelope.component).component == own_) {
    task_at({envelope.component, envelope.task}).give(std::move(envelope.message));
  } else {
    outgoing_.send(sender, envelope);
  }
}

void StormTask::note_ended_trees(const Envelope& envelope) {
  if (component_.is_spout()) return tasks_.front().wake();
  trees_.take_report(environment_.plan.components[envelope.component].first_source + envelope.task);
}

void StormTask::settle_trees() {
  std::vector<Envelope> reports;
  trees_.commit(reports);
  for (const Envelope& report : reports) note_ended_trees(report);
  for (const auto [tuple, failed, tracked] : trees_.take_settled()) {
    if (failed) {
      worker_.fail(tuple);
    } else if (tracked && component_.is_sink()) {
      unwritten_.push_back(tuple);
    } else {
      worker_.ack(tuple);
    }
  }
}

Instant StormTask::next_step() const {
  const Instant now = environment_.clock.now();
  Instant next = alarms_.empty() ? next_repeat_ : std::min(next_repeat_, *alarms_.begin());
  if (is_held_back()) return next;
  for (const QueuedTask& task : tasks_) {
    if (task.is_ready(now)) return now;
    if (const std::optional<Pause>& pause = task.pause()) next = std::min(next, pause->until.value_or(next));
  }
  return next;
}

std::vector<int> StormTask::awaited() const {
  std::vector<int> fds;
  for (const QueuedTask& task : tasks_) {
    const std::optional<Pause>& pause = task.pause();
    if (pause && pause->readable && !is_held_back()) fds.push_back(*pause->readable);
  }
  return fds;
}

void StormTask::wake() {
  for (QueuedTask& task : tasks_) {
    const std::optional<Pause>& pause = task.pause();
    if (pause && pause->readable) task.wake();
  }
}

bool StormTask::is_busy() const {
  const Instant now = environment_.clock.now();
  return !is_held_back() && std::ranges::any_of(tasks_, [&](const QueuedTask& task) {
    const std::optional<Pause>& pause = task.pause();
    return task.is_ready(now) || (pause && pause->reason == Pause::Reason::Busy);
  });
}

}  // namespace storm::cluster
