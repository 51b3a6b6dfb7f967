#pragma once

#include <string>
#include <vector>

#include "engine/api/registry.h"

namespace storm {

/// Other ways to run a topology that must give the same rows, each as a list of values for `--set`:
/// other batch sizes and queue bounds, and other parallelism for the components whose results cannot
/// depend on it. The case runs in `folder` with `args`. None if the topology has errors.
std::vector<std::vector<std::string>> variations_of(const std::string& topology_path,
                                                    const std::string& folder,
                                                    const std::vector<std::string>& args,
                                                    const Registry& registry);

}  // namespace storm
