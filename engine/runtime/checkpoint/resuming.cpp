#include "engine/runtime/checkpoint/resuming.h"

#include <fmt/core.h>

#include "engine/base/shell_word.h"
#include "engine/base/text.h"
#include "engine/runtime/checkpoint/fitting.h"

namespace storm {

void require_fit(const Checkpoint& checkpoint, const Plan& plan, bool simulated,
                 const std::set<std::string>& resets, const std::optional<std::string>& folder) {
  const std::optional<Obstacle> obstacle = obstacle_to_resuming(checkpoint, plan, simulated, resets);
  if (!obstacle) return;
  const std::string reset = obstacle->to_reset ? fmt::format(" drop that state with --reset {},",
                                                             printable(shell_word(*obstacle->to_reset)))
                                               : "";
  throw UsageError(fmt::format("cannot resume from {}: {}; undo that change,{} or start from zero {}",
                               folder.value_or("the checkpoint that the cluster keeps"), obstacle->reason,
                               reset, folder ? "in another folder" : "after cluster kill --forget"));
}

std::optional<Checkpoint> checkpoint_to_resume(std::optional<Checkpoint> newest, const Plan& plan,
                                               const std::set<std::string>& resets, StateFolder& folder,
                                               Ledger* ledger, const StateFolder::Warn& warn) {
  if (!newest) return std::nullopt;
  bool is_reset = false;
  for (const Component& component : plan.components) {
    if (!component.destination.transaction || ledger == nullptr) continue;
    is_reset = is_reset || resets.contains(component.id);
    // It has had no final rows yet.
    if (is_reset || !newest->components.contains(component.id)) ledger->forget_final_rows();
  }
  const bool sources_know_all = has_only_offsets(*newest, plan);
  try {
    return last_committed(std::move(newest),
                          ledger != nullptr && !is_reset ? ledger->last_receipt() : std::nullopt, folder,
                          warn);
  } catch (const StaleFolder&) {
    if (!sources_know_all) throw;
    return std::nullopt;
  }
}

}  // namespace storm
