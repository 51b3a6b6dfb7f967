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
    const std::optional<std::string> id = saved_id(component);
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
    const std::optional<std::string> id = saved_id(plan.components[index]);
    if (!id) continue;
    const SavedComponent& saved = checkpoint.components.at(*id);
    if (saved.output) environment.sinks.continue_from(*id, *saved.output);
    try {
      for (size_t task = 0; task < saved.tasks.size(); ++task) {
        StateReader state = saved.tasks[task].reader();
        dataflow.task(index, task).restore(state);
      }
    } catch (const DamagedBytes& error) {
      throw RunError(fmt::format("cannot resume {}: {}", quote(*id), error.what()));
    }
  }
}

}  // namespace storm
