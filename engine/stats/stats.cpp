#include "engine/stats/stats.h"

#include <algorithm>

namespace storm {
namespace {

double ratio(double amount, double whole) {
  return whole > 0 ? amount / whole : 0;
}

}  // namespace

TaskStats& TaskStats::operator+=(const TaskStats& other) {
  executed += other.executed;
  emitted += other.emitted;
  transferred += other.transferred;
  skipped += other.skipped;
  late += other.late;
  spilled_rows += other.spilled_rows;
  remote += other.remote;
  queue_wait_s += other.queue_wait_s;
  return *this;
}

TaskStats ComponentStats::total() const {
  TaskStats sum;
  for (const TaskStats& task : tasks) sum += task;
  return sum;
}

Duration ComponentStats::most_busy() const {
  return std::ranges::max(executors, {}, &ExecutorStats::busy).busy;
}

Duration ComponentStats::most_blocked() const {
  return std::ranges::max(executors, {}, &ExecutorStats::blocked).blocked;
}

double ComponentStats::execute_latency_ms() const {
  Duration busy{};
  for (const ExecutorStats& executor : executors) busy += executor.busy;
  return ratio(1000 * to_seconds(busy), static_cast<double>(total().executed));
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

RunStats summarize(const Plan& plan, std::vector<ComponentStats> all, Duration elapsed) {
  for (size_t i = 0; i < all.size(); ++i) {
    const Component& combiner = plan.components[i];
    if (!combiner.host) continue;
    for (size_t task = 0; task < combiner.tasks; ++task) {
      all[*combiner.host].tasks[task].transferred += all[i].tasks[task].transferred;
    }
    all[plan.edges[combiner.outputs.front()].to].tasks.front().skipped += all[i].total().skipped;
  }
  RunStats stats{plan.name, elapsed};
  for (size_t i = 0; i < all.size(); ++i) {
    if (!plan.components[i].hidden) stats.components.push_back(std::move(all[i]));
  }
  return stats;
}

}  // namespace storm
