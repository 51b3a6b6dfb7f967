#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// A node, or an edge if it has a `to`. Nodes go by number, so that users' text is only ever a label.
struct Shape {
  size_t from;
  std::optional<size_t> to;
  std::vector<std::string> label;
  bool is_spout = false;
};

/// What a drawing of the topology shows: the nodes in the order of the plan, then the edges. The last line of
/// an edge's label is its grouping.
std::vector<Shape> shapes_of(const Plan& plan);

/// Of a topology that has no plan: its components, and the streams whose ends exist, as they are written.
std::vector<Shape> shapes_of(const Topology& topology);

}  // namespace storm
