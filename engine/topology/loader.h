#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/topology/topology.h"

namespace storm {

/// Reads a topology from its document. A faulty part is reported and left out or given its default, so
/// that planning can still find the other mistakes. Nothing if there is no topology in it at all.
std::optional<Topology> read_topology(const Node& document, Diagnostics& diagnostics);

/// The same from a file, with each `--set` applied first.
std::optional<Topology> load_topology(const std::string& path, std::span<const std::string> overrides,
                                      Diagnostics& diagnostics);

}  // namespace storm
