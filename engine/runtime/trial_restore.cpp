#include "engine/runtime/trial_restore.h"

#include <unistd.h>

#include "engine/runtime/checkpoint/task_states.h"
#include "engine/runtime/checkpoint/terms.h"
#include "engine/runtime/final_rows.h"

namespace storm {

void try_restoring(Checkpoint checkpoint, Plan plan, const RunSettings& settings,
                   const std::set<std::string>& absent_readers) {
  for (Component& component : plan.components) {
    const auto saved = checkpoint.components.find(saved_id(plan, component).value_or(""));
    if (saved != checkpoint.components.end()) {
      const Traits& traits = component.traits();
      const std::optional<OutputMark>& output = saved->second.output;
      if (output && output->bytes > 0 && component.destination.kind == Destination::Kind::File)
        output->require_in(component.destination.path, component.id);
      const bool reads_files = component.is_spout() && traits.keeps == Keeps::State && !traits.has_broker &&
                               !absent_readers.contains(component.id);
      if (reads_files || has_variables(saved->second)) continue;
      checkpoint.components.erase(saved);
    }
    make_inert(component);
  }
  const RealClock clock;
  Sinks sinks(STDOUT_FILENO, write_all);
  Environment environment(plan, settings, clock, sinks, [](const LogEntry& /*entry*/) {});
  Dataflow dataflow(environment, {});
  restore_task_states(checkpoint, environment, dataflow);
}

}  // namespace storm
