#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/cluster/task_map.h"
#include "engine/stats/stats.h"
#include "engine/tuple/bytes.h"

namespace storm::cluster {

/// What a submission has done so far, without what it has done twice.
struct Summary {
  Duration elapsed{};
  /// Of all tasks, in the order of the plan.
  std::vector<TaskStats> counts;
  /// By Storm task: the number of its worker.
  std::vector<size_t> workers;

  RunStats stats(const TaskMap& task_map) const;
};

/// What a member has for the coordinator since its last delivery, or that for `submit --wait`.
struct Delivery {
  /// For stdout.
  std::string rows;
  /// For stderr.
  std::vector<std::string> lines;
  /// Of a run that has come to its end.
  std::optional<Summary> summary;

  bool empty() const { return rows.empty() && lines.empty() && !summary; }
  void write(ByteWriter& out) const;
  static Delivery read(ByteReader in);
};

}  // namespace storm::cluster
