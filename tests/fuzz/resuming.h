#pragma once

#include <string>

#include "engine/api/run_settings.h"
#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm::fuzz {

/// Throws if the YAML has a mistake.
Plan plan_of(std::string yaml);

/// A small simulated run that has stopped half way.
struct StoppedRun {
  /// In each, the component `it` is the one whose state matters.
  static const StoppedRun& chosen(size_t choice);
  static StoppedRun of(std::string topology, RunSettings settings = {});

  /// Goes on from other state than its own. Throws unless that ends with results or with a readable RunError.
  void resume(Checkpoint from) const;

  Plan plan;
  RunSettings settings;
  Checkpoint checkpoint;
};

}  // namespace storm::fuzz
