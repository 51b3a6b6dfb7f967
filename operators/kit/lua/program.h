#pragma once

#include <set>
#include <span>
#include <string>

#include "engine/config/node.h"

namespace storm::lua {

/// A checked chunk that defines functions which emit. Runner runs it.
struct Program {
  /// What messages call it, such as `"lua"`.
  std::string label;
  std::string chunk;
  /// The globals that it gives a value, and those that it only uses.
  std::set<std::string> defines;
  std::set<std::string> uses;
};

/// Reports the mistakes in a chunk. It must define the function `entry`, which is written with its
/// parameters: `group(key, inputs)`. `more_names` are globals that its operator gives it.
Program check_program(const Node& code, std::string label, std::string_view entry, Diagnostics& diagnostics,
                      std::span<const std::string> more_names = {});

}  // namespace storm::lua
