#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "engine/data/text.h"
#include "engine/plan/planner.h"
#include "engine/topology/loader.h"

namespace storm {

std::optional<Plan> load_plan(const TopologyArguments& topology, const Registry& registry, bool strict) {
  Diagnostics diagnostics;
  const std::optional<Topology> loaded = load_topology(topology, diagnostics);
  std::optional<Plan> plan = loaded ? make_plan(*loaded, registry, diagnostics) : std::nullopt;
  print_error(diagnostics.render());
  const size_t warnings = diagnostics.count(Severity::Warning);
  if (!plan || !strict || warnings == 0) return plan;
  log_line(fmt::format("{}, which --strict does not allow", count_of(warnings, "warning")));
  return std::nullopt;
}

int check_command(const TopologyArguments& topology, bool strict, const Registry& registry) {
  return load_plan(topology, registry, strict) ? kExitDone : kExitBadUsage;
}

}  // namespace storm
