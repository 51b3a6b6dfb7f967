#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/invocation/followed_outputs.h"
#include "cli/invocation/load.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/base/text.h"

namespace storm {

int check_command(const DocumentSource& topology, bool strict, const Registry& registry) {
  const CheckedTopology checked = check_topology(topology, registry);
  print_error(checked.diagnostics.render());
  if (!checked.plan) return kExitBadUsage;
  refuse_followed_outputs(*checked.plan);
  const size_t warnings = checked.diagnostics.count(Severity::Warning);
  if (!strict || warnings == 0) return kExitDone;
  log_line(fmt::format("{}, which --strict does not allow", count_of(warnings, "warning")));
  return kExitBadUsage;
}

}  // namespace storm
