#include "cli/commands/commands.h"
#include "cli/invocation/interrupts.h"
#include "cli/invocation/invocation.h"
#include "cli/invocation/saved_state.h"
#include "cli/views/log.h"
#include "engine/plan/planner.h"

namespace storm {
namespace {

bool takes_turns(const Plan& plan) {
  return std::ranges::any_of(plan.components,
                             [](const Component& component) { return component.as_spout.lease.has_value(); });
}

/// For a folder that another run has. It then plans anew, with the tasks of the checkpoint. False if it has
/// given up.
bool await_folder(SavedState& state, LoadedTopology& loaded, const RunArguments& arguments,
                  const Registry& registry) {
  if (!takes_turns(loaded.plan) || arguments.simulate) state.require_own();
  if (!Invocation(arguments, loaded).stand_by("the folder " + *arguments.state, [&] {
        return state.try_take();
      }))
    return false;
  Diagnostics diagnostics;
  state.adopt_tasks(loaded.topology, diagnostics);
  std::optional<Plan> plan = make_plan(loaded.topology, registry, diagnostics);
  if (!plan) throw UsageError(diagnostics.render());
  loaded.plan = std::move(*plan);
  return true;
}

/// Nothing if it has given up waiting for one.
std::optional<std::vector<std::unique_ptr<Lease>>> take_leases(const Plan& plan, Invocation& invocation,
                                                               SavedState& state) {
  std::vector<std::unique_ptr<Lease>> leases;
  for (const Component& component : plan.components) {
    const std::optional<LeasePlan>& wanted = component.as_spout.lease;
    if (!wanted) continue;
    Lease& lease = *leases.emplace_back(wanted->make(log_entry));
    bool is_behind = false;
    const auto try_take = [&] {
      const bool has_it = lease.try_take();
      if (lease.has_met_live_run() && !std::exchange(is_behind, true)) state.fall_behind(plan);
      return has_it;
    };
    if (!try_take() && !invocation.stand_by(wanted->subject, try_take)) return std::nullopt;
  }
  return leases;
}

}  // namespace

int run_command(const RunArguments& arguments, const Registry& registry) {
  const auto status = [] { return interrupt_status().value_or(kExitDone); };
  SavedState state(arguments);
  std::optional<LoadedTopology> loaded = load_checked(arguments.topology, registry, &state);
  if (!loaded) return kExitBadUsage;
  if (state.is_in_use() && !await_folder(state, *loaded, arguments, registry)) return status();
  state.check(loaded->plan);
  Invocation invocation(arguments, *loaded);
  auto leases = arguments.simulate ? std::vector<std::unique_ptr<Lease>>()
                                   : take_leases(loaded->plan, invocation, state);
  if (!leases) return status();
  Continuity continuity = state.to_go_on(loaded->plan);
  continuity.leases = std::move(*leases);

  std::optional<Adviser> adviser;
  if (arguments.report) adviser.emplace(loaded->topology, loaded->plan, registry);
  const RunStats stats =
      invocation.run({.on_rows = adviser ? adviser->watcher() : nullptr}, std::move(continuity));
  Advice advice;
  RunConditions conditions = conditions_of(arguments, invocation.settings());
  conditions.may_replay = false;
  if (adviser) advice = adviser->advise(stats, conditions);
  invocation.report(stats, true, advice.paragraphs);
  return status();
}

}  // namespace storm
