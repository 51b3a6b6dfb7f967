#include "cli/saved_state.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "engine/data/errors.h"
#include "engine/runtime/checkpoint/terms.h"

namespace storm {

SavedState::SavedState(const RunArguments& arguments) : arguments_(arguments) {
  if (arguments.checkpoint_interval && arguments.checkpoint_interval < std::chrono::milliseconds(1))
    throw UsageError("--checkpoint-interval must be at least 1ms");
  if (!arguments.state) return;
  checkpoint_ =
      folder_.emplace(*arguments.state).load([](const std::string& text) { log_line("warning: " + text); });
}

void SavedState::adopt_tasks(Topology& topology, Diagnostics& diagnostics) const {
  if (checkpoint_) storm::adopt_tasks(topology, *checkpoint_, diagnostics);
}

Continuity SavedState::to_look_on(const Plan& plan) {
  if (!folder_ || !checkpoint_) return {};
  if (const std::optional<std::string> obstacle =
          obstacle_to_resuming(plan, *checkpoint_, arguments_.simulate)) {
    throw UsageError(
        fmt::format("cannot resume from {}: {}; undo that change, or start from zero in another folder",
                    folder_->path(), *obstacle));
  }
  return {.resume_from = std::exchange(checkpoint_, std::nullopt)};
}

Continuity SavedState::to_go_on(const Plan& plan) {
  Continuity continuity = to_look_on(plan);
  continuity.save_to = folder_ ? &*folder_ : nullptr;
  continuity.commits = true;
  continuity.interval = arguments_.checkpoint_interval.value_or(continuity.interval);
  return continuity;
}

}  // namespace storm
