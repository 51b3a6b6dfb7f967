#include "cli/invocation/saved_state.h"

#include <fmt/core.h>

#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/checkpoint/resuming.h"

namespace storm {

void warn_of_folder(const std::string& text) {
  log_entry(LogEntry::labelled(Severity::Warning, "", text));
}

void require_known(const std::set<std::string>& resets, const Plan& plan,
                   const std::optional<Checkpoint>& checkpoint) {
  for (const std::string& id : resets) {
    if (plan.position_of(id) || (checkpoint && checkpoint->components.contains(id))) continue;
    throw UsageError(fmt::format("--reset: neither the topology nor its checkpoint has a component {}; {}",
                                 quote(id), suggest(id, plan.ids())));
  }
}

void adopt_tasks(Topology& topology, const Checkpoint& checkpoint, std::span<const std::string> resets,
                 Diagnostics& diagnostics) {
  for (ComponentDef& def : topology.components) {
    const auto saved = checkpoint.components.find(def.id.text);
    if (saved == checkpoint.components.end() || def.written.find("numTasks") != nullptr ||
        std::ranges::count(resets, def.id.text) > 0)
      continue;
    def.tasks = saved->second.tasks.size();
    if (def.is_auto) def.executors = std::min(def.executors, def.tasks);
    if (def.executors <= def.tasks) continue;
    diagnostics.warn(def.written.find("parallelism")->place,
                     fmt::format("parallelism {} is capped at the {} that the checkpoint has", def.executors,
                                 count_of(def.tasks, "task")),
                     fmt::format("to share its state out among more, give it numTasks: {}", def.executors));
    def.executors = def.tasks;
  }
}

SavedState::SavedState(const RunArguments& arguments) : arguments_(arguments) {
  if (!arguments.state && !arguments.resets.empty())
    throw UsageError("--reset needs --state, since nothing else is saved");
  if (!arguments.state) return;
  folder_.emplace(*arguments.state);
  try_take();
}

bool SavedState::try_take() {
  in_use_ = !folder_->try_lock();
  if (!in_use_) checkpoint_ = folder_->load(warn_of_folder);
  return !in_use_;
}

void SavedState::require_own() const {
  if (in_use_)
    throw RunError(fmt::format("cannot lock {}: its state is in use by another run", folder_->path()));
}

void SavedState::adopt_tasks(Topology& topology, Diagnostics& diagnostics) const {
  if (checkpoint_) storm::adopt_tasks(topology, *checkpoint_, arguments_.resets, diagnostics);
}

void SavedState::check(const Plan& plan) const {
  require_known(resets(), plan, checkpoint_);
  for (const Component& component : plan.components) {
    if (!component.destination.transaction || folder_ || arguments_.simulate) continue;
    throw UsageError(fmt::format(
        "{} has \"exactly-once\", which commits with each checkpoint, so the run needs --state DIR",
        quote(component.id)));
  }
  if (checkpoint_) check(*checkpoint_, plan);
}

void SavedState::check(const Checkpoint& checkpoint, const Plan& plan) const {
  require_fit(checkpoint, plan, arguments_.simulate, resets(), arguments_.state);
}

void SavedState::fall_behind(const Plan& plan) {
  if (!checkpoint_) return;
  if (has_only_offsets(*checkpoint_, plan)) return checkpoint_.reset();
  warn_of_folder(
      fmt::format("the checkpoint in {} falls behind that run, so this one would write rows again, or with "
                  "\"exactly-once\" be refused; give both runs one folder",
                  folder_->path()));
}

Continuity SavedState::to_look_on(const Plan& plan) {
  check(plan);
  if (checkpoint_) fit_checkpoint(*checkpoint_, plan, resets());
  return {.resume_from = std::exchange(checkpoint_, std::nullopt)};
}

Continuity SavedState::to_go_on(const Plan& plan) {
  Continuity continuity{.save_to = folder_ ? &*folder_ : nullptr, .commits = true};
  continuity.interval = arguments_.checkpoint_interval.value_or(continuity.interval);
  if (!folder_) return continuity;
  if (!arguments_.simulate) continuity.ledger = Ledger::open(plan, *folder_, continuity.interval);
  continuity.resume_from = checkpoint_to_resume(std::exchange(checkpoint_, std::nullopt), plan, resets(),
                                                *folder_, continuity.ledger.get(), warn_of_folder);
  if (!continuity.resume_from) return continuity;
  check(*continuity.resume_from, plan);
  fit_checkpoint(*continuity.resume_from, plan, resets());
  return continuity;
}

}  // namespace storm
