#pragma once

#include <string>
#include <vector>

#include "engine/runtime/schedule/conductor.h"

namespace storm::cluster {

/// The first of TaskMap::streams, which carries no rows.
constexpr size_t kControlStream = 0;

/// One of Storm's components.
struct StormComponent {
  /// Null for the coordinator.
  const Component* component;
  std::string id;
  size_t first_storm_task;
  size_t storm_tasks;
};

/// How a plan lies on Storm, whose tasks are numbered from 0 through the whole topology. Each runs one Task
/// and its combiners, or all those of a sink that writes through Setup::open_sink. The last is the
/// coordinator, which also runs the exactly-once sinks, since they share its transaction.
class TaskMap {
 public:
  explicit TaskMap(const Plan& plan);

  const Plan& plan() const { return plan_; }
  const std::vector<StormComponent>& storm_components() const { return storm_components_; }
  size_t coordinator() const { return storm_components_.back().first_storm_task; }
  size_t storm_tasks() const { return coordinator() + 1; }
  /// An id that none of them has.
  std::string free_id(std::string wanted) const;

  const StormComponent& component_of(size_t component) const {
    return storm_components_[by_component_[component]];
  }
  const StormComponent& component_at(size_t storm_task) const;
  size_t storm_task_of(TaskAddress address) const;
  /// In the order of the plan.
  std::vector<TaskAddress> tasks_in(size_t storm_task) const;

  /// The names that Storm knows streams by. A combiner's is that of the stream that feeds it.
  const std::vector<std::string>& streams() const { return streams_; }
  size_t stream_of(size_t edge) const { return stream_by_edge_[edge]; }

 private:
  void add_component(const Component* component, std::string id, size_t storm_tasks);

  const Plan& plan_;
  std::vector<StormComponent> storm_components_;
  std::vector<size_t> by_component_;
  std::vector<std::string> streams_ = {"storm-run:control"};
  std::vector<size_t> stream_by_edge_;
};

}  // namespace storm::cluster
