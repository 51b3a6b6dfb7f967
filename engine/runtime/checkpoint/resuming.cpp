#include "engine/runtime/checkpoint/resuming.h"

#include <fmt/core.h>

#include "engine/base/shell_word.h"
#include "engine/base/text.h"
#include "engine/runtime/checkpoint/fitting.h"

namespace storm {
namespace {

/// All the resets that would clear this obstacle and those behind it, and the files that they cost.
std::string reset_advice(std::optional<Obstacle> obstacle, const Checkpoint& checkpoint, const Plan& plan,
                         bool simulated, std::set<std::string> resets) {
  std::string options;
  std::vector<std::string> printers;
  while (obstacle && obstacle->to_reset && resets.insert(*obstacle->to_reset).second) {
    const std::string& id = *obstacle->to_reset;
    options += " --reset " + printable(shell_word(id));
    if (const auto position = plan.position_of(id); position && plan.components[*position].writes_file())
      printers.push_back(quote(id));
    obstacle = obstacle_to_resuming(checkpoint, plan, simulated, resets);
  }
  if (options.empty()) return "";
  const std::string cost = printers.empty()
                               ? ""
                               : fmt::format(
                                     " (the rows that {} has written are then lost, and their input is read "
                                     "again only if you reset its reader too)",
                                     join(printers));
  return fmt::format(" drop that state with{}{},", options, cost);
}

}  // namespace

void require_fit(const Checkpoint& checkpoint, const Plan& plan, bool simulated,
                 const std::set<std::string>& resets, const std::optional<std::string>& folder) {
  const std::optional<Obstacle> obstacle = obstacle_to_resuming(checkpoint, plan, simulated, resets);
  if (!obstacle) return;
  const std::string reset = reset_advice(obstacle, checkpoint, plan, simulated, resets);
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
