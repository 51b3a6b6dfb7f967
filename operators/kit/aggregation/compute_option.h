#pragma once

#include <functional>
#include <vector>

#include "engine/api/planning.h"
#include "operators/kit/aggregation/aggregators.h"

namespace storm {

OptionSpec compute_option(bool required);

/// The computations of the option `compute`. `resolve` finds the field that a node names, or reports it.
std::vector<Computation> plan_computations(const Planning& planning,
                                           const std::function<FieldRef(const Node&)>& resolve);

}  // namespace storm
