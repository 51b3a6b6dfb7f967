#include "engine/stats/stats.h"

#include <algorithm>

namespace storm {

TaskStats& TaskStats::operator+=(const TaskStats& other) {
  executed += other.executed;
  emitted += other.emitted;
  transferred += other.transferred;
  skipped += other.skipped;
  late += other.late;
  spilled_rows += other.spilled_rows;
  remote += other.remote;
  queue_wait_s += other.queue_wait_s;
  acked += other.acked;
  failed += other.failed;
  max_pending = std::max(max_pending, other.max_pending);
  complete_latency_s += other.complete_latency_s;
  busy_elsewhere += other.busy_elsewhere;
  if (other.event_time && (!event_time || other.event_time->time < event_time->time))
    event_time = other.event_time;
  busy += other.busy;
  blocked += other.blocked;
  queued += other.queued;
  backlog += other.backlog;
  return *this;
}

TaskStats ComponentStats::total() const {
  TaskStats sum;
  for (const TaskStats& task : tasks) sum += task;
  return sum;
}

Duration ComponentStats::sum(const ExecutorStats& executor, Duration TaskStats::* time) const {
  Duration sum{};
  for (size_t task = 0; task < executor.tasks; ++task) sum += tasks[executor.first_task + task].*time;
  return sum;
}

Duration ComponentStats::busy_since(const ExecutorStats& executor, std::span<const TaskStats> before) const {
  Duration in_turns{};
  Duration longest_child{};
  for (size_t task = executor.first_task; task < executor.first_task + executor.tasks; ++task) {
    const TaskStats from = before.empty() ? TaskStats() : before[task];
    const Duration child = tasks[task].busy_elsewhere - from.busy_elsewhere;
    in_turns += tasks[task].busy - from.busy - child;
    longest_child = std::max(longest_child, child);
  }
  return in_turns + longest_child;
}

double ComponentStats::complete_latency_ms() const {
  const TaskStats sum = total();
  return ratio(1000 * sum.complete_latency_s, static_cast<double>(sum.acked));
}

Duration ComponentStats::most_busy() const {
  return std::ranges::max(executors, {}, &ExecutorStats::busy).busy;
}

Duration ComponentStats::most_blocked() const {
  return std::ranges::max(executors, {}, &ExecutorStats::blocked).blocked;
}

double ComponentStats::execute_latency_ms() const {
  const TaskStats sum = total();
  return ratio(1000 * to_seconds(sum.busy), static_cast<double>(sum.executed));
}

double ComponentStats::queue_wait_ms() const {
  const TaskStats sum = total();
  return ratio(1000 * sum.queue_wait_s, static_cast<double>(sum.executed));
}

double ComponentStats::skew() const {
  const auto load = is_spout ? &TaskStats::emitted : &TaskStats::executed;
  const uint64_t most = std::ranges::max(tasks, {}, load).*load;
  return ratio(static_cast<double>(most * tasks.size()), static_cast<double>(total().*load));
}

double RunStats::share(Duration time) const {
  return std::min(1.0, ratio(to_seconds(time), to_seconds(elapsed)));
}

RunStats stats_at_start(const Plan& plan) {
  RunStats stats{plan.name};
  for (const Component& component : plan.components) {
    if (component.hidden) continue;
    stats.components.push_back({component.id, component.spec->name, component.is_spout(),
                                std::vector<ExecutorStats>(component.executors.size()),
                                std::vector<TaskStats>(component.tasks)});
  }
  stats.latest.components.resize(stats.components.size());
  return stats;
}

RunStats summarize(const Plan& plan, std::vector<ComponentStats> all, Duration elapsed) {
  for (size_t i = 0; i < all.size(); ++i) {
    const Component& combiner = plan.components[i];
    if (!combiner.combines_for) continue;
    for (size_t task = 0; task < combiner.tasks; ++task) {
      TaskStats& sender = all[*combiner.combines_for].tasks[task];
      sender.transferred += all[i].tasks[task].transferred;
      sender.busy += all[i].tasks[task].busy;
    }
    TaskStats& bolt = all[plan.edges[combiner.outputs.front()].to].tasks.front();
    bolt.skipped += all[i].total().skipped;
    bolt.late += all[i].total().late;
  }
  RunStats stats{plan.name, elapsed};
  for (size_t i = 0; i < all.size(); ++i) {
    if (plan.components[i].hidden) continue;
    for (ExecutorStats& executor : all[i].executors) {
      executor.busy = all[i].busy_since(executor);
      executor.blocked = all[i].sum(executor, &TaskStats::blocked);
    }
    stats.components.push_back(std::move(all[i]));
  }
  return stats;
}

}  // namespace storm
