#pragma once

#include "engine/advice/advice.h"
#include "engine/advice/production/task_loads.h"

namespace storm {

struct ProductionAdvice {
  /// Its sizes are by component, as the loads are.
  Advice advice;
  /// Over the rate at which the spouts have emitted.
  double scale = 1;
  std::vector<TaskLoads> loads;
};

/// It takes no executor away, since the figures may be of a quiet time.
ProductionAdvice advise_production(const ProductionFigures& figures, const Goal& goal);

/// A topology for `simulate` with the same rates, times and skew, and the proposed sizes.
Node production_model(const ProductionFigures& figures, const ProductionAdvice& proposal);

}  // namespace storm
