#pragma once

#include "engine/api/planning.h"
#include "engine/base/spawn.h"

namespace storm {

OptionSpec command_option();
OptionSpec env_option();

/// Reads `command` and `env`.
Command plan_command(const Planning& planning);

}  // namespace storm
