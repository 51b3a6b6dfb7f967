#include "cli/commands/commands.h"
#include "cli/invocation/interrupts.h"
#include "cli/invocation/invocation.h"
#include "cli/invocation/saved_state.h"

namespace storm {

int run_command(const RunArguments& arguments, const Registry& registry) {
  SavedState state(arguments);
  const std::optional<LoadedTopology> loaded = load_checked(arguments.topology, registry, &state);
  if (!loaded) return kExitBadUsage;
  Invocation invocation(arguments, *loaded);
  std::optional<Adviser> adviser;
  if (arguments.report) adviser.emplace(loaded->topology, loaded->plan, registry);
  const RunStats stats =
      invocation.run({.on_rows = adviser ? adviser->watcher() : nullptr}, state.to_go_on(loaded->plan));
  Advice advice;
  RunConditions conditions = conditions_of(arguments, invocation.settings());
  conditions.may_replay = false;
  if (adviser) advice = adviser->advise(stats, conditions);
  invocation.report(stats, true, advice.paragraphs);
  return interrupt_status().value_or(kExitDone);
}

}  // namespace storm
