#pragma once

#include <map>

#include "engine/cluster/delivery.h"
#include "engine/cluster/task_map.h"

namespace storm::cluster {

/// Puts the stats of a run together from the summaries of its Storm tasks.
class Results {
 public:
  explicit Results(const TaskMap& task_map) : task_map_(task_map) {}

  /// Throws a RunError if the tasks of a reader have not shared out the same files.
  void add(Summary summary);
  bool complete() const { return summaries_.size() == task_map_.storm_tasks(); }
  RunStats stats() const;

 private:
  const TaskMap& task_map_;
  /// By Storm task. One that has started again replaces its summary.
  std::map<size_t, Summary> summaries_;
};

}  // namespace storm::cluster
