#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/api/planning.h"

namespace storm {

/// A program to start. Its arguments never pass through a shell.
struct Command {
  std::vector<std::string> argv;
  /// Laid over the run's own environment.
  std::map<std::string, std::string> env;
  std::string folder;

  /// The arguments for a message.
  std::string shown() const;
};

OptionSpec command_option();
OptionSpec env_option();

/// Reads `command` and `env`.
Command plan_command(const Planning& planning);

}  // namespace storm
