#pragma once

#include <string>
#include <vector>

#include "engine/api/registry.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace storm {

enum class Generated : uint8_t { Schema, Bash, Zsh, Man, Reference };

/// By Generated.
std::vector<std::string> generated_names();

/// Prints a file that describes the commands of `app` or the operators.
int generate_command(Generated what, const CLI::App& app, const Registry& registry);

}  // namespace storm
