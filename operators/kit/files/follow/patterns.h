#pragma once

#include <string>
#include <vector>

#include "engine/api/context.h"

// What an input of `follow` says about files that are not there.

namespace storm {

/// Whether a file at this path would be followed once it exists: as a match, through a link, or as a
/// rotation.
bool would_follow(const InputPath& input, const std::string& path);

/// The paths that a glob would match, of the logs whose rotations lie in its folders.
std::vector<std::string> logs_of_rotations(const InputPath& input);

}  // namespace storm
