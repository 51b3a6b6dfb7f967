#include "engine/cluster/task_map.h"

#include <algorithm>

namespace storm::cluster {

TaskMap::TaskMap(const Plan& plan) : plan_(plan) {
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    by_component_.push_back(component.runs_in ? by_component_[*component.runs_in] : storm_components_.size());
    if (component.runs_in) continue;
    std::string id = component.keeps_time_for ? component.id + "-time" : component.id;
    // Hidden components come last, and the user may have taken their names.
    while (std::ranges::find(storm_components_, id, &StormComponent::id) != storm_components_.end())
      id += '_';
    const size_t first = storm_components_.empty() ? 0 : storm_tasks();
    storm_components_.push_back(
        {index, id, first, component.prints() || component.writes_file() ? 1 : component.tasks});
  }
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
  for (size_t index = storm_component.component; index < plan_.components.size(); ++index) {
    if (&component_of(index) != &storm_component) continue;
    for (size_t task = storm_task - storm_component.first_storm_task; task < plan_.components[index].tasks;
         task += storm_component.storm_tasks)
      tasks.push_back({index, task});
  }
  return tasks;
}

const std::string& TaskMap::stream_of(const Edge& edge) const {
  // A combiner's other streams keep their names.
  return plan_.stream_of(edge.stream == 0 ? plan_.feed_of(edge) : edge).name;
}

std::vector<const StormComponent*> TaskMap::downstream_of(size_t component) const {
  const std::vector<bool> reached = plan_.downstream_of(component);
  std::vector<const StormComponent*> downstream;
  for (const StormComponent& storm_component : storm_components_) {
    if (reached[storm_component.component]) downstream.push_back(&storm_component);
  }
  return downstream;
}

}  // namespace storm::cluster
