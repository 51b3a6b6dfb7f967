#pragma once

#include <string>
#include <vector>

#include "engine/api/registry.h"

// The words for operators that `storm-run operators` shares with the generated files.

namespace storm {

std::string role_name(Role role);

/// All that `storm-run operators` can show: the operators, then the custom groupings.
std::vector<std::string> operator_names(const Registry& registry);

/// The Flux classes that an operator stands for.
std::vector<std::string> flux_classes(const OperatorSpec& spec, const Registry& registry);

std::string grouping_example(const GroupingSpec& spec);

}  // namespace storm
