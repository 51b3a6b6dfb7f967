#pragma once

#include <string>

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm::fuzz {

/// A small simulated run that has stopped half way.
struct StoppedRun {
  /// In each, the component `it` is the one whose state matters.
  static const StoppedRun& chosen(size_t choice);

  /// Goes on from other state than its own. Throws unless that ends with results or with a readable RunError.
  void resume(Checkpoint from) const;

  Plan plan;
  Checkpoint checkpoint;
};

}  // namespace storm::fuzz
