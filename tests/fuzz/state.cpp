#include <utility>

#include "tests/fuzz/resuming.h"
#include "tests/fuzz/targets.h"

namespace storm::fuzz {

/// A byte chooses an operator, and the rest is what its task has saved, in any version.
void state(std::string_view input) {
  const StoppedRun& run = StoppedRun::chosen(take_choice(input));
  for (uint64_t version = 1; version <= kStateVersion; ++version) {
    Checkpoint changed = run.checkpoint;
    changed.version = version;
    changed.components.at("it").tasks.front().bytes = input;
    run.resume(std::move(changed));
  }
}

}  // namespace storm::fuzz
