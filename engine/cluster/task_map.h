#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace storm::cluster {

/// The streams that carry no rows: from a bolt back to its senders, and from a spout to any bolt.
constexpr std::string_view kCreditStream = "storm-run:credit";
constexpr std::string_view kProbeStream = "storm-run:probe";

/// One of Storm's components.
struct StormComponent {
  size_t component;
  std::string id;
  size_t first_storm_task;
  size_t storm_tasks;
};

struct TaskAddress {
  size_t component;
  size_t task;
};

/// How a plan lies on Storm, whose tasks are numbered from 0 through the whole topology. Each runs one Task
/// and its combiners, or all those of a sink that writes through Setup::open_sink.
class TaskMap {
 public:
  explicit TaskMap(const Plan& plan);

  const Plan& plan() const { return plan_; }
  const std::vector<StormComponent>& storm_components() const { return storm_components_; }
  size_t storm_tasks() const {
    return storm_components_.back().first_storm_task + storm_components_.back().storm_tasks;
  }

  const StormComponent& component_of(size_t component) const {
    return storm_components_[by_component_[component]];
  }
  const StormComponent& component_at(size_t storm_task) const;
  size_t storm_task_of(TaskAddress address) const;
  /// Each comes after those that send to it.
  std::vector<TaskAddress> tasks_in(size_t storm_task) const;

  /// The name that Storm knows an edge's stream by. A combiner's is that of the stream that feeds it.
  const std::string& stream_of(const Edge& edge) const;
  /// The bolts that tuples of a component can reach, each after those that send to it.
  std::vector<const StormComponent*> downstream_of(size_t component) const;

 private:
  const Plan& plan_;
  std::vector<StormComponent> storm_components_;
  std::vector<size_t> by_component_;
};

}  // namespace storm::cluster
