#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/stats/stats.h"

namespace storm::cluster {

/// Of a Storm task whose tasks have ended.
struct Summary {
  size_t storm_task = 0;
  std::string worker;
  /// Times of day, since 1970.
  Duration began{};
  Duration ended{};
  /// Of a reader: the size of all the component's files, as this Storm task saw them.
  uint64_t input_bytes = 0;
  /// In the order of TaskMap::tasks_in.
  std::vector<TaskStats> tasks;
};

/// What a Storm task has for `submit --wait` since its last delivery.
struct Delivery {
  /// For stdout.
  std::string rows;
  /// For stderr.
  std::vector<std::string> lines;
  std::optional<Summary> summary;

  bool empty() const { return rows.empty() && lines.empty() && !summary; }
  std::string bytes() const;
  static Delivery read(std::string_view bytes);
};

}  // namespace storm::cluster
