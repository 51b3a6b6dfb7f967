#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.h"
#include "engine/topology/document.h"

namespace storm {

class SavedState;

/// A topology as far as it could be read, and its plan unless it has errors.
struct CheckedTopology {
  Diagnostics diagnostics;
  std::optional<Topology> topology;
  std::optional<Plan> plan;
};

/// Throws a UsageError if the file that is given as the topology is plainly data. `files` came behind it.
void refuse_data_as_topology(const std::string& path, const std::vector<std::string>& files);

/// Nothing if its files cannot be read. Its Java classes are loaded.
std::optional<Topology> load_with_classes(const DocumentSource& source, const Registry& registry,
                                          Diagnostics& diagnostics);

/// With a `state`, components have as many tasks as its checkpoint.
CheckedTopology check_topology(const DocumentSource& source, const Registry& registry,
                               const SavedState* state = nullptr);

struct LoadedTopology {
  const Registry* registry;
  Topology topology;
  Plan plan;
};

/// Checks it, with all that there is to say of it on stderr. Nothing if it has errors.
std::optional<LoadedTopology> load_checked(const DocumentSource& source, const Registry& registry,
                                           const SavedState* state = nullptr);

}  // namespace storm
