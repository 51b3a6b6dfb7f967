#include "engine/cluster/results.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm::cluster {

void Results::add(Summary summary) {
  const StormComponent& storm_component = task_map_.component_at(summary.storm_task);
  const auto sibling = summaries_.lower_bound(storm_component.first_storm_task);
  if (sibling != summaries_.end() &&
      sibling->first < storm_component.first_storm_task + storm_component.storm_tasks &&
      sibling->second.input_bytes != summary.input_bytes) {
    throw RunError(fmt::format(
        "the files of {} had {} bytes for one task and {} for another, so the results would be wrong; "
        "they must be the same on all workers, and stay so",
        quote(storm_component.id), sibling->second.input_bytes, summary.input_bytes));
  }
  summaries_[summary.storm_task] = std::move(summary);
}

RunStats Results::stats() const {
  const Plan& plan = task_map_.plan();
  std::vector<ComponentStats> all = collect(plan.components, [](const Component& component) {
    return ComponentStats{component.id, component.spec->name, component.is_spout()};
  });
  std::map<std::string, size_t> workers;
  Duration began = Duration::max();
  Duration ended = Duration::min();
  for (const auto& [storm_task, summary] : summaries_) {
    const size_t worker = workers.try_emplace(summary.worker, workers.size()).first->second;
    began = std::min(began, summary.began);
    ended = std::max(ended, summary.ended);
    for (size_t position = 0; const auto [component, task] : task_map_.tasks_in(storm_task)) {
      all[component].tasks.push_back(summary.tasks.at(position++));
      const ExecutorPlan& executor = plan.components[component].executor_of(task);
      if (executor.first_task == task) all[component].executors.push_back({worker, task, executor.tasks});
    }
  }
  RunStats stats = summarize(plan, std::move(all), ended - began);
  for (ComponentStats& component : stats.components)
    component.peak_capacity = stats.share(component.most_busy());
  return stats;
}

}  // namespace storm::cluster
