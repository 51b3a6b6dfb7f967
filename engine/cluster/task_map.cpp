#include "engine/cluster/task_map.h"

#include <algorithm>

namespace storm::cluster {

TaskMap::TaskMap(const Plan& plan) : plan_(plan) {
  constexpr size_t kAtCoordinator = SIZE_MAX;
  for (const Component& component : plan.components) {
    if (component.runs_in || component.destination.transaction) {
      by_component_.push_back(component.runs_in ? by_component_[*component.runs_in] : kAtCoordinator);
      continue;
    }
    by_component_.push_back(storm_components_.size());
    add_component(&component, component.keeps_time_for ? component.id + "-time" : component.id,
                  component.prints() || component.writes_file() ? 1 : component.tasks);
  }
  std::ranges::replace(by_component_, kAtCoordinator, storm_components_.size());
  add_component(nullptr, "storm-run-coordinator", 1);

  for (const Edge& edge : plan.edges) {
    // A combiner's other streams keep their names.
    const std::string& name = plan.stream_of(edge.stream == 0 ? plan.feed_of(edge) : edge).name;
    stream_by_edge_.push_back(static_cast<size_t>(std::ranges::find(streams_, name) - streams_.begin()));
    if (stream_by_edge_.back() == streams_.size()) streams_.push_back(name);
  }
}

/// Hidden components come last, and the user may have taken their names.
void TaskMap::add_component(const Component* component, std::string id, size_t storm_tasks) {
  const size_t first = storm_components_.empty()
                           ? 0
                           : storm_components_.back().first_storm_task + storm_components_.back().storm_tasks;
  storm_components_.push_back({component, free_id(std::move(id)), first, storm_tasks});
}

std::string TaskMap::free_id(std::string wanted) const {
  while (std::ranges::count(storm_components_, wanted, &StormComponent::id) > 0) wanted += '_';
  return wanted;
}

const StormComponent& TaskMap::component_at(size_t storm_task) const {
  return *std::prev(
      std::ranges::upper_bound(storm_components_, storm_task, {}, &StormComponent::first_storm_task));
}

size_t TaskMap::storm_task_of(TaskAddress address) const {
  const StormComponent& storm_component = component_of(address.component);
  return storm_component.first_storm_task + address.task % storm_component.storm_tasks;
}

std::vector<TaskAddress> TaskMap::tasks_in(size_t storm_task) const {
  const StormComponent& storm_component = component_at(storm_task);
  std::vector<TaskAddress> tasks;
  for (size_t index = 0; index < plan_.components.size(); ++index) {
    if (&component_of(index) != &storm_component) continue;
    for (size_t task = storm_task - storm_component.first_storm_task; task < plan_.components[index].tasks;
         task += storm_component.storm_tasks)
      tasks.push_back({index, task});
  }
  return tasks;
}

}  // namespace storm::cluster
