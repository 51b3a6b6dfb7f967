#include "engine/advice/production/task_loads.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "engine/base/collect.h"
#include "engine/stats/timeline.h"

namespace storm {
namespace {

/// Storm counts one tuple in 20 by default, and its figures are not all of one moment.
constexpr double kTolerance = 0.2;
constexpr double kSampledOneIn = 20;

/// By how much each component's tuples grow. A saturated bolt has more waiting than it has executed.
std::map<std::string, double> growths(const ProductionFigures& figures, double scale) {
  std::map<std::string, double> growth;
  for (const MeasuredComponent& component : figures.components) growth[component.id] = scale;
  std::map<std::string, bool> is_known;
  for (const MeasuredComponent& component : figures.components)
    is_known[component.id] = component.inputs.empty();
  // A cycle is never known, and keeps the scale.
  for (bool has_learnt = true; std::exchange(has_learnt, false);) {
    for (const MeasuredComponent& bolt : figures.components) {
      const auto is_ready = [&](const auto& input) {
        return !is_known.contains(input.from) || is_known[input.from];
      };
      if (is_known[bolt.id] || !std::ranges::all_of(bolt.inputs, is_ready)) continue;
      double arriving = 0;
      for (const auto& [from, stream, executed] : bolt.inputs) {
        const MeasuredComponent* sender = figures.find(from);
        const double sent = sender != nullptr && is_saturated(bolt) ? sender->emitted_on(stream) : 0;
        arriving += std::max(executed, sent) * (sender != nullptr ? growth[from] : scale);
      }
      if (bolt.executed > 0) growth[bolt.id] = arriving / bolt.executed;
      has_learnt = is_known[bolt.id] = true;
    }
  }
  return growth;
}

/// Storm measures executors, so what one has above the others is put on a single task, which is the worst
/// case.
void spread_as_measured(const MeasuredComponent& bolt, double seconds, TaskLoads& loads) {
  std::vector<double> even = collect(
      bolt.by_executor, [](const auto& each) { return each.capacity / static_cast<double>(each.tasks); });
  std::ranges::sort(even);
  const double median = even[(even.size() - 1) / 2];
  const double mean_tuples = bolt.executed / static_cast<double>(bolt.tasks);
  std::vector<double> by_task;
  for (const MeasuredComponent::Executor& executor : bolt.by_executor) {
    const auto tasks = static_cast<double>(executor.tasks);
    const double excess = executor.capacity - median * tasks;
    const double noise =
        3 * executor.capacity / std::sqrt(std::max(1.0, executor.executed * seconds / kSampledOneIn));
    const bool stands_out = excess > median * tasks * kTolerance + noise;
    const bool is_hot = stands_out && executor.executed > mean_tuples * tasks * (1 + kTolerance / 2);
    by_task.insert(by_task.end(), executor.tasks, is_hot ? median : executor.capacity / tasks);
    if (is_hot) by_task[by_task.size() - executor.tasks] += excess;
    if (is_hot) loads.excess = std::max(loads.excess, excess);
    loads.has_slow_executor = loads.has_slow_executor || (stands_out && !is_hot);
  }
  if (loads.excess > 0 || loads.has_slow_executor) loads.by_task = std::move(by_task);
}

TaskLoads loads_of(const ProductionFigures& figures, const MeasuredComponent& bolt, double growth) {
  const auto tasks = static_cast<double>(bolt.tasks);
  // Without its executors, only the busiest one's capacity tells of skew, so all are taken to be as busy.
  const double total =
      std::max(bolt.executed * bolt.latency,
               bolt.by_executor.empty() ? bolt.capacity * static_cast<double>(bolt.executors) : 0);
  TaskLoads loads{.by_task = std::vector(bolt.tasks, total / tasks)};
  if (!bolt.by_executor.empty()) spread_as_measured(bolt, figures.seconds, loads);
  for (const MeasuredComponent::Input& input : bolt.inputs) {
    if (is_broadcast(figures, bolt, input)) loads.broadcast += input.executed * bolt.latency / tasks * growth;
  }
  for (double& load : loads.by_task) load *= growth;
  loads.excess *= growth;
  return loads;
}

}  // namespace

double TaskLoads::total() const {
  return std::accumulate(by_task.begin(), by_task.end(), 0.0);
}

double TaskLoads::busiest(size_t executors) const {
  double most = 0;
  auto next = by_task.begin();
  for (size_t executor = 0; executor < executors; ++executor) {
    const auto run =
        static_cast<ptrdiff_t>(by_task.size() / executors + (executor < by_task.size() % executors ? 1 : 0));
    most = std::max(most, std::accumulate(next, next + run, 0.0));
    next += run;
  }
  return most;
}

bool is_broadcast(const ProductionFigures& figures, const MeasuredComponent& bolt,
                  const MeasuredComponent::Input& input) {
  const MeasuredComponent* sender = figures.find(input.from);
  const double copies =
      sender != nullptr ? sender->emitted_on(input.stream) * static_cast<double>(bolt.tasks) : 0;
  return bolt.tasks > 1 && copies > 0 && input.executed > copies * (1 - kTolerance);
}

bool is_saturated(const MeasuredComponent& bolt) {
  return bolt.capacity >= Timeline::kSaturated;
}

std::vector<TaskLoads> infer_loads(const ProductionFigures& figures, double scale) {
  const std::map<std::string, double> growth = growths(figures, scale);
  return collect(figures.components,
                 [&](const MeasuredComponent& each) { return loads_of(figures, each, growth.at(each.id)); });
}

}  // namespace storm
