#pragma once

#include <functional>
#include <vector>

#include "engine/api/planning.h"
#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/aggregation/derived_columns.h"

namespace storm {

OptionSpec compute_option(bool required);

/// The rows that `compute` is over.
struct ComputedRows {
  const Schema& schema;
  /// Finds the field that a node names, or reports it.
  std::function<FieldRef(const Node&)> resolve;
  /// By input: how many columns come before the derived ones.
  std::vector<size_t> widths;
};

/// The computations of the option `compute`. It adds the columns that they need to the derivation.
std::vector<Computation> plan_computations(const Planning& planning, const ComputedRows& rows,
                                           Derivation& derivation);

}  // namespace storm
