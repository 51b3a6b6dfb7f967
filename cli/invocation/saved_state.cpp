#include "cli/invocation/saved_state.h"

#include <fmt/core.h>

#include "cli/views/console.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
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
  if (!checkpoint_) return;
  for (ComponentDef& def : topology.components) {
    const auto saved = checkpoint_->components.find(def.id.text);
    if (saved == checkpoint_->components.end() || def.written.find("numTasks") != nullptr) continue;
    def.tasks = saved->second.tasks.size();
    if (def.is_auto) def.executors = std::min(def.executors, def.tasks);
    if (def.executors <= def.tasks) continue;
    diagnostics.warn(def.written.find("parallelism")->place,
                     fmt::format("parallelism {} is capped at the {} that the checkpoint has", def.executors,
                                 count_of(def.tasks, "task")),
                     "to leave room to grow, give a larger numTasks from the first run on");
    def.executors = def.tasks;
  }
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
