#include "cli/interrupts.h"
#include "cli/session.h"

namespace storm {

int run_command(const RunArguments& arguments, const Registry& registry) {
  const std::optional<LoadedTopology> loaded = load_checked(arguments.topology, registry);
  if (!loaded) return kExitBadUsage;
  Session session(arguments, *loaded);
  session.report(session.run(), true);
  return interrupt_status().value_or(kExitDone);
}

}  // namespace storm
