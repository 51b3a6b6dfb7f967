#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/api/registry.h"

namespace storm {

/// Other ways to run a topology that must give the same rows: other batch sizes and queue bounds, and other
/// parallelism for the components whose results cannot depend on it.
struct Variations {
  /// Each is a list of values for `--set`.
  std::vector<std::vector<std::string>> settings;
  /// What is not varied, and why.
  std::set<std::string> dropped;
};

/// The case runs in `folder` with `args`.
Variations variations_of(const std::string& topology_path, const std::string& folder,
                         const std::vector<std::string>& args, const Registry& registry);

}  // namespace storm
