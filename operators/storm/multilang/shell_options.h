#pragma once

#include "operators/kit/child/command.h"

namespace storm {

/// What `shell` and `shell-spout` are both given.
struct ShellConfig {
  Command command;
  /// That of `fields` comes first, if there is one.
  std::vector<StreamSpec> streams;
  /// The stream that the child means when it names none.
  std::string default_stream;
  /// A map that is laid over the topology's config, or a null node.
  Node config;

  /// Whether the stream `errors` is left for bad records.
  bool has_room_for_errors() const;
};

std::vector<OptionSpec> shell_options();
ShellConfig plan_shell(const Planning& planning);

}  // namespace storm
