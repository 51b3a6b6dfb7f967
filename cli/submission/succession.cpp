#include "cli/submission/succession.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>

#include "cli/invocation/interrupts.h"
#include "cli/invocation/saved_state.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/base/text.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/checkpoint/resuming.h"
#include "engine/runtime/trial_restore.h"

namespace storm {

Succession::Succession(ClusterClient* client, const std::string& name,
                       const std::optional<std::string>& folder, bool replaces)
    : client_(client), before_(client != nullptr ? client->inspect(name) : ClusterTopology()) {
  if (folder)
    folder_ = {
        std::filesystem::absolute(std::filesystem::path(*folder) / ".").lexically_normal().parent_path()};
  if (before_.is_there()) check_can_replace(replaces);
  if (folder_) {
    open_folder(folder_->path);
    checkpoint_ = StateFolder::peek(folder_->path, warn_of_folder);
  } else if (before_.is_there() || before_.has_kept_state) {
    const std::string copy = pulled_.path() + "/state";
    std::filesystem::create_directory(copy);
    client_->pull(name, copy);
    checkpoint_ = StateFolder::peek(copy, warn_of_folder);
  }
}

void Succession::check_can_replace(bool replaces) const {
  const std::string name = quote(before_.name);
  if (!replaces) {
    throw RunError(
        fmt::format("the cluster already runs a topology {}; kill that, swap it with --replace, or give "
                    "another name with --name",
                    name));
  }
  if (!before_.is_ours)
    throw RunError(fmt::format(
        "cannot replace {}, which keeps no checkpoints of storm-run; end it with storm kill", name));
  if (before_.folder == (folder_ ? std::optional(folder_->path) : std::nullopt)) return;
  throw UsageError(
      before_.folder
          ? fmt::format("{} has its state in {}, so --replace needs that as --state", name, *before_.folder)
          : fmt::format("{} has its state in Storm's blob store, so --replace cannot have a --state", name));
}

void Succession::open_folder(const std::string& path) {
  StateFolder folder(path);
  if (!before_.is_there() && !folder.try_lock())
    throw RunError(fmt::format("cannot lock {}: its state is in use by another run", path));
  folder_->identity = folder.note(cluster::SharedFolder::kIdentityNote);
  if (!folder_->identity.empty()) return;
  if (before_.is_there())
    throw RunError(fmt::format("the folder {} on this machine is not the one that the workers have", path));
  std::random_device random;
  folder_->identity = fmt::format("{:08x}{:08x}", random(), random());
  folder.set_note(cluster::SharedFolder::kIdentityNote, folder_->identity);
}

Plan Succession::fit(cluster::Job& job, Topology topology, const Registry& registry) const {
  Diagnostics diagnostics;
  if (checkpoint_)
    adopt_tasks(topology, *checkpoint_, std::vector(job.resets.begin(), job.resets.end()), diagnostics);
  print_error(log_text(diagnostics));
  job.folder = folder_;
  for (const ComponentDef& def : topology.components)
    job.tasks[def.id.text] = static_cast<int64_t>(def.tasks);
  Plan plan = job.plan(registry);
  require_known(job.resets, plan, checkpoint_);
  if (!checkpoint_) return plan;
  require_fit(*checkpoint_, plan, false, job.resets, folder_ ? std::optional(folder_->path) : std::nullopt);
  try_checkpoint(job, plan);
  if (!before_.is_there() && !folder_) {
    log_line(fmt::format("note: it goes on from the checkpoint of {}, which the cluster has kept",
                         format_time(to_milliseconds(checkpoint_->time))));
  }
  return plan;
}

void Succession::try_checkpoint(const cluster::Job& job, const Plan& plan) const {
  // Only a path into the jar is relative.
  std::set<std::string> shipped_readers;
  for (const auto& [id, inputs] : job.settings.inputs) {
    for (const InputPath& input : inputs) {
      if ((std::filesystem::path(input.glob_from.value_or("")) / input.path).is_relative())
        shipped_readers.insert(id);
    }
  }
  Checkpoint fitted = checkpoint_.value();
  fit_checkpoint(fitted, plan, job.resets);
  try_restoring(std::move(fitted), plan, job.settings, shipped_readers);
}

bool Succession::make_way() {
  if (!before_.is_there()) return true;
  const ClusterClient::State state =
      ClusterClient::state_after(before_, client_->stop_at_checkpoint(before_));
  if (interrupt_status()) {
    client_->go_on(before_);
    return false;
  }
  client_->remove(before_.name, state);
  return true;
}

}  // namespace storm
