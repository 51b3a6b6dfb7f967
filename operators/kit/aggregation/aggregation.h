#pragma once

#include "engine/api/planning.h"
#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/aggregation/derived_columns.h"
#include "operators/kit/windows/gathering.h"

namespace storm {

/// Totals by key, for the whole input or by window: what `counter` and `aggregate` have in common.
///
/// Behind its bounds, a partial from a combiner has the key and each computation's saved state.
struct Aggregation {
  Gathering gathering;
  std::vector<FieldRef> by;
  std::vector<Computation> computations;
  /// Each task emits only the keys with the largest first results, which must be counts.
  std::optional<size_t> top;
  /// Its columns follow those of the inputs.
  Derivation derivation;
  std::vector<Schema> inputs;

  Keying keying() const;
};

/// The bolt, with its combiner.
BoltPlan plan_aggregation(const Planning& planning, Aggregation aggregation);

BoltFactory combining_tasks(Aggregation aggregation);

}  // namespace storm
