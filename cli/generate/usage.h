#pragma once

#include <string>
#include <vector>

namespace storm {

/// An option or a positional argument, as `--help` shows it.
struct Parameter {
  /// With their dashes. A positional argument has none.
  std::vector<std::string> flags;
  /// What stands for its value, such as FILE or N. Empty if it takes none.
  std::string value;
  /// All the values that it takes, if they can be listed.
  std::vector<std::string> choices;
  std::string help;
  bool required = false;
  bool repeats = false;

  bool operator==(const Parameter&) const = default;
};

struct CommandUsage {
  std::string name;
  std::string summary;
  std::vector<Parameter> positionals;
  std::vector<Parameter> options;
};

/// The command line as plain data, without its hidden commands and options.
struct Usage {
  /// Those that stand in place of a command.
  std::vector<Parameter> options;
  std::vector<CommandUsage> commands;

  /// The command that may be left out.
  const CommandUsage& implied() const { return commands.front(); }
};

}  // namespace storm
