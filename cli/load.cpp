#include "cli/commands.h"
#include "cli/console.h"
#include "cli/saved_state.h"
#include "engine/plan/planner.h"
#include "engine/topology/loader.h"

namespace storm {

std::optional<Topology> read_named_topology(const TopologyArguments& arguments, Diagnostics& diagnostics) {
  return load_topology(arguments, diagnostics);
}

std::optional<LoadedTopology> load_checked(const TopologyArguments& arguments, const Registry& registry,
                                           const SavedState* state) {
  Diagnostics diagnostics;
  std::optional<Topology> topology = read_named_topology(arguments, diagnostics);
  if (topology && state != nullptr) state->adopt_tasks(*topology, diagnostics);
  std::optional<Plan> plan = topology ? make_plan(*topology, registry, diagnostics) : std::nullopt;
  print_error(diagnostics.render());
  if (!topology || !plan) return std::nullopt;
  return LoadedTopology{std::move(*topology), std::move(*plan)};
}

}  // namespace storm
