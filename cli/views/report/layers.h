#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace storm {

/// A graph arranged in layers, so that every edge leads to a later layer and few of them cross.
struct Layers {
  struct Spot {
    size_t layer = 0;
    /// Its distance from the middle of the layer, in nodes.
    double offset = 0;
  };

  /// Those of the nodes, then those that edges pass through.
  std::vector<Spot> spots;
  /// By edge: its spots, one in each layer from its start to its end.
  std::vector<std::vector<size_t>> routes;
  size_t count = 0;
  /// Of the broadest layer, in nodes.
  double breadth = 0;
};

/// Each edge must go from a node to one with a greater number.
Layers arrange(size_t nodes, const std::vector<std::pair<size_t, size_t>>& edges);

}  // namespace storm
