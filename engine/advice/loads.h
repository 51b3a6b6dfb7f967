#pragma once

#include <vector>

#include "engine/advice/deployment.h"

// A load is the capacity that an executor, or a task's child, would need at the target rate, so it may be
// above 1.

namespace storm {

/// What reaches the receiver of a flow, behind its combiners if it has any.
struct Arrivals {
  double rate = 0;
  KeyShares keys;
};

Arrivals arrivals_of(const Workload& workload, const Deployment& deployment, size_t flow);

/// Whether the tasks that a grouping picks can be worked out for another number of them.
bool is_predictable(GroupingType grouping);

/// The task that a fields grouping gives each heavy key.
std::vector<uint32_t> tasks_of_keys(const KeyShares& keys, size_t width, size_t tasks);

/// The loads of one stage at any size, in a deployment that settles all else. Local-or-shuffle counts as
/// shuffle, since what is local depends on the size of every stage.
class StageLoads {
 public:
  StageLoads(const Workload& workload, const Deployment& deployment, size_t stage);

  /// Of all its executors together, if it has one task.
  double total() const;
  /// Tuples a second for each task, by one of the stage's inputs or by all.
  std::vector<double> task_rates(size_t input, size_t tasks) const;
  std::vector<double> task_rates(size_t tasks) const;
  double busiest(const Deployment::Size& size) const;
  double busiest(const std::vector<double>& task_rates, size_t executors) const;
  /// Its tuples a second, and the keys of those that come by a fields grouping, as shares of them all.
  Arrivals keyed() const;

 private:
  struct Input {
    const Flow* flow;
    Deployment::Route route;
    Arrivals arrivals;
  };

  const Stage& stage_;
  std::vector<Input> inputs_;
};

/// By stage: the load of its busiest executor, with local-or-shuffle as the workers make it.
std::vector<double> placed_loads(const Workload& workload, const Deployment& deployment);

}  // namespace storm
