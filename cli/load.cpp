#include "cli/load.h"

#include "cli/console.h"
#include "cli/saved_state.h"
#include "engine/plan/planner.h"
#include "engine/topology/loader.h"

namespace storm {

CheckedTopology check_topology(const DocumentSource& source, const Registry& registry,
                               const SavedState* state) {
  CheckedTopology checked;
  checked.topology = load_topology(source, checked.diagnostics);
  if (!checked.topology) return checked;
  if (state != nullptr) state->adopt_tasks(*checked.topology, checked.diagnostics);
  checked.plan = make_plan(*checked.topology, registry, checked.diagnostics);
  return checked;
}

std::optional<LoadedTopology> load_checked(const DocumentSource& source, const Registry& registry,
                                           const SavedState* state) {
  CheckedTopology checked = check_topology(source, registry, state);
  print_error(checked.diagnostics.render());
  if (!checked.topology || !checked.plan) return std::nullopt;
  return LoadedTopology{std::move(*checked.topology), std::move(*checked.plan)};
}

}  // namespace storm
