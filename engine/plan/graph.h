#pragma once

#include <vector>

#include "engine/topology/topology.h"

namespace storm {

/// A component with the streams into it. It refers to the Topology.
struct Vertex {
  const ComponentDef* def = nullptr;
  std::vector<const StreamDef*> inputs;
  /// False if it is on or behind a cycle, or an input is missing, so that its fields cannot be known.
  bool sound = true;
};

/// The components, each after all that send to it and otherwise as written. Reports what is wrong with
/// the shape of the graph: repeated or unknown ids, a stream into a spout, a bolt with no input, a cycle.
std::vector<Vertex> order_components(const Topology& topology, Diagnostics& diagnostics);

}  // namespace storm
