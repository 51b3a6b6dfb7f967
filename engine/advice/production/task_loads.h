#pragma once

#include "engine/advice/production/figures.h"

namespace storm {

/// How a bolt's work lies on its tasks, in executors that it keeps busy.
struct TaskLoads {
  std::vector<double> by_task;
  /// The part of each task's load that is tuples which all tasks get.
  double broadcast = 0;
  /// What the busiest task has above the median, if that is more than Storm's sampling explains.
  double excess = 0;
  /// An executor has more work though no more tuples.
  bool has_slow_executor = false;

  double total() const;
  /// The capacity of the busiest of this many executors, to which Storm deals the tasks in runs.
  double busiest(size_t executors) const;
};

/// Whether every task of the bolt gets each tuple of this input.
bool is_broadcast(const ProductionFigures& figures, const MeasuredComponent& bolt,
                  const MeasuredComponent::Input& input);

bool is_saturated(const MeasuredComponent& bolt);

/// By component, if the spouts emit `scale` times what they have, and no bolt holds any of it back.
std::vector<TaskLoads> infer_loads(const ProductionFigures& figures, double scale);

}  // namespace storm
