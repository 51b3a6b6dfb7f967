#pragma once

#include "engine/api/run_settings.h"
#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm {

/// Throws what resuming would for the readers' files, the printers' files and the scripts' variables. It runs
/// nothing, writes nothing and asks no broker. The checkpoint must have been through fit_checkpoint.
/// `absent_readers` are those whose files are not on this machine under their paths.
void try_restoring(Checkpoint checkpoint, Plan plan, const RunSettings& settings,
                   const std::set<std::string>& absent_readers);

}  // namespace storm
