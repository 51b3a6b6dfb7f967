#include "engine/runtime/checkpoint/task_states.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "engine/runtime/checkpoint/terms.h"

namespace storm {

SavedTask save_task(Task& task) {
  StateWriter state;
  task.save(state);
  return {state.take(), state.blobs()};
}

Checkpoint save_task_states(const Environment& environment, Dataflow& dataflow) {
  const Sinks::FileMarks outputs = environment.sinks.file_marks();
  const Plan& plan = environment.plan;
  Checkpoint checkpoint{environment.clock.epoch() + environment.clock.now(), environment.clock.is_virtual()};
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    const std::optional<std::string> id = saved_id(plan, component);
    if (!id) continue;
    SavedComponent& saved = checkpoint.components[*id];
    if (const auto output = outputs.find(*id); output != outputs.end()) saved.output = output->second;
    saved.terms = terms_of(plan, component, saved.output.has_value());
    for (size_t task = 0; task < component.tasks; ++task)
      saved.tasks.push_back(save_task(dataflow.task(index, task)));
  }
  return checkpoint;
}

void restore_task_states(const Checkpoint& checkpoint, Environment& environment, Dataflow& dataflow) {
  const Plan& plan = environment.plan;
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const std::optional<std::string> id = saved_id(plan, plan.components[index]);
    const auto found = id ? checkpoint.components.find(*id) : checkpoint.components.end();
    // Only a timekeeper can be new, or have other tasks. It then learns the times of its sources anew.
    if (found == checkpoint.components.end() || found->second.tasks.size() != plan.components[index].tasks)
      continue;
    const SavedComponent& saved = found->second;
    if (saved.output) environment.sinks.continue_from(*id, *saved.output);
    try {
      for (size_t task = 0; task < saved.tasks.size(); ++task) {
        StateReader state = saved.tasks[task].reader(checkpoint.version);
        dataflow.task(index, task).restore(state);
      }
    } catch (const DamagedBytes& error) {
      throw RunError(fmt::format("cannot resume {}: {}", quote(*id), error.what()));
    }
  }
}

}  // namespace storm
