#pragma once

#include <map>

#include "engine/cluster/delivery.h"
#include "engine/cluster/task_map.h"

namespace storm::cluster {

/// Puts the stats of a run together from the summaries of its stations.
class Results {
 public:
  explicit Results(const Layout& layout) : layout_(layout) {}

  /// Throws a RunError if the tasks of a reader have not shared out the same files.
  void add(Summary summary);
  bool complete() const { return summaries_.size() == layout_.stations(); }
  RunStats stats() const;

 private:
  const Layout& layout_;
  /// By station. One that has started again replaces its summary.
  std::map<size_t, Summary> summaries_;
};

}  // namespace storm::cluster
