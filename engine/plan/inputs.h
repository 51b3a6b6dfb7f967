#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// What each reader reads, by its id: its `--input ID=PATH`s, else the command line's files (if it is the
/// only reader, or the only one without `paths`), else its `paths`, else stdin. Throws a UsageError if the
/// files have no reader or stdin has two.
std::map<std::string, std::vector<InputPath>> assign_inputs(const Plan& plan,
                                                            std::span<const std::string> named,
                                                            std::span<const std::string> files);

}  // namespace storm
