#include "engine/runtime/checkpoint/task_states.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/checkpoint/rescaling.h"
#include "engine/runtime/checkpoint/terms.h"

namespace storm {
namespace {

/// Splits move between tasks, and between timekeepers if other bolts stand before theirs by now.
void restore_timekeeper(Task& task, const std::string& own_id, const std::string& bolt,
                        const Checkpoint& checkpoint) {
  for (const auto& [id, saved] : checkpoint.components) {
    if (checkpoint.components.contains(own_id) ? id != own_id : !is_timekeeper_id(id, bolt)) continue;
    for (const SavedTask& from : saved.tasks) {
      StateReader state = from.reader({checkpoint.version});
      task.restore(state);
    }
  }
}

void restore_task(Task& task, const Plan& plan, const Component& component, const SavedComponent& saved,
                  SavedBy from) {
  const size_t index = task.context().task_index();
  const size_t count = from.tasks = saved.tasks.size();
  const bool has_state = component.traits().keeps == Keeps::State;
  // What such a spout reads may have changed too, and with it which task reads what.
  const bool chooses_anew = component.traits().rescales == Rescales::ByChoice && count_ended(saved) == 0;
  if ((count == component.tasks && !chooses_anew) || !has_state ||
      component.traits().rescales == Rescales::ByCopy) {
    from.task = index % count;
    StateReader state = saved.tasks[from.task].reader(from);
    // A further task of a script is not to draw the same random numbers as another.
    if (index < count || has_state || StateReader(state).flag()) task.restore(state);
    return;
  }
  for (from.is_shared_out = true; from.task < count; ++from.task) {
    const std::unique_ptr<Heir> heir =
        component.keying() ? make_heir(plan, component, task.context(), from) : nullptr;
    from.heir = heir.get();
    StateReader state = saved.tasks[from.task].reader(from);
    task.restore(state);
  }
}

void note_fresh_spout(size_t spout, const Checkpoint& checkpoint, Environment& environment) {
  const Component* keeper = environment.plan.find_downstream(
      spout, [&](const Component& bolt) { return bolt.keying() && checkpoint.components.contains(bolt.id); });
  if (keeper == nullptr) return;
  environment.say(Severity::Note, environment.plan.components[spout].id, "afresh",
                  fmt::format("it starts afresh, and {} adds its rows to the state that it has saved",
                              quote(keeper->id)));
}

}  // namespace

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
    Holdings holdings{.file = saved.output.has_value()};
    for (size_t number = 0; number < component.tasks; ++number) {
      Task& task = dataflow.task(index, number);
      saved.tasks.push_back(save_task(task));
      holdings.variables = holdings.variables || (task.bolt() != nullptr && task.bolt()->has_variables());
    }
    saved.terms = terms_of(plan, component, holdings);
  }
  return checkpoint;
}

void restore_task_states(const Checkpoint& checkpoint, Environment& environment, Dataflow& dataflow) {
  const Plan& plan = environment.plan;
  const auto is_other_source = [&](const Component& component) {
    const auto saved = checkpoint.components.find(component.id);
    return component.is_source &&
           (saved == checkpoint.components.end() || saved->second.tasks.size() != component.tasks);
  };
  const SavedBy by{.version = checkpoint.version,
                   .has_other_sources = std::ranges::any_of(plan.components, is_other_source)};
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    const std::optional<std::string> id = saved_id(plan, component);
    if (!id) continue;
    const auto found = checkpoint.components.find(*id);
    const SavedComponent* saved = found == checkpoint.components.end() ? nullptr : &found->second;
    if (saved == nullptr && component.is_spout()) note_fresh_spout(index, checkpoint, environment);
    if (saved != nullptr && saved->output) environment.sinks.continue_from(*id, *saved->output);
    try {
      for (size_t task = 0; task < component.tasks; ++task) {
        if (component.keeps_time_for) {
          restore_timekeeper(dataflow.task(index, task), *id, component.id, checkpoint);
        } else if (saved != nullptr) {
          restore_task(dataflow.task(index, task), plan, component, *saved, by);
        }
      }
    } catch (const DamagedBytes& error) {
      throw RunError(fmt::format("cannot resume {}: {}", quote(*id), error.what()));
    }
  }
}

}  // namespace storm
