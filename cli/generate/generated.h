#pragma once

#include <string>

#include "cli/generate/usage.h"
#include "engine/api/registry.h"

// Files that derive from the declarations of the command line and of the operators, and so cannot go stale.

namespace storm {

std::string man_page(const Usage& usage, const Registry& registry);
std::string bash_completion(const Usage& usage);
std::string zsh_completion(const Usage& usage);

/// A JSON Schema of topology files. It accepts all that `check` does, but knows no fields, ids or classes.
std::string topology_schema(const Registry& registry);

/// docs/operators.md.
std::string operator_reference(const Registry& registry);

}  // namespace storm
