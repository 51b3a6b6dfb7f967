#pragma once

#include "cli/commands/commands.h"

namespace storm {

struct SubmitArguments {
  /// HOST:PORT.
  std::optional<std::string> nimbus;
  std::optional<std::string> name;
  std::optional<std::string> jar;
  bool wait = false;
};

int submit_command(const RunArguments& run, const SubmitArguments& submit, const Registry& registry);

}  // namespace storm
