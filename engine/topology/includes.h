#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/topology/substitution.h"

namespace storm {

/// The document in a file, with those that it `includes` merged in and that key gone. A spout or bolt from
/// another folder gets the key `folder`, so its paths stay right. Nothing if any of the files is unusable.
/// Relative paths that are not found beside the including file start at `working_folder`. The path of each
/// file is added to `files`.
std::optional<Node> load_with_includes(const std::string& path, const std::string& working_folder,
                                       Substitution& substitution, Diagnostics& diagnostics,
                                       std::vector<std::string>& files);

}  // namespace storm
