#pragma once

#include <optional>

#include "engine/topology/document.h"
#include "engine/topology/topology.h"

namespace storm {

/// Reads a topology from its document. A faulty part is reported and left out or given its default, so
/// that planning can still find the other mistakes. Nothing if there is no topology in it at all.
std::optional<Topology> read_topology(const Node& document, Diagnostics& diagnostics,
                                      size_t auto_parallelism = kFixedAutoParallelism);

/// The same from the files that load_document takes.
std::optional<Topology> load_topology(const DocumentSource& source, Diagnostics& diagnostics);

}  // namespace storm
