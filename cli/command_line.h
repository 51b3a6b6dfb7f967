#pragma once

#include <string>
#include <vector>

#include "engine/api/registry.h"

namespace storm {

/// Parses the arguments behind the program's name and runs their command. Gives the exit status.
int dispatch(std::vector<std::string> arguments, const Registry& registry);

}  // namespace storm
