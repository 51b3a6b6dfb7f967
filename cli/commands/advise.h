#pragma once

#include "cli/commands/commands.h"
#include "engine/advice/advice.h"

namespace storm {

struct AdviseArguments {
  Goal goal;
  bool json = false;
  std::optional<std::string> write;
};

/// The value of `--rate` or `--utilization`. Throws a UsageError unless it makes sense.
double parse_rate(const std::string& text);
double parse_utilization(const std::string& text);

/// What an Adviser must know of a run that was made with these arguments.
RunConditions conditions_of(const RunArguments& arguments, const RunSettings& settings);

int advise_command(const RunArguments& run, const AdviseArguments& arguments, const Registry& registry);

}  // namespace storm
