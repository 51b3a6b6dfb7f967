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
bool keeps_time_from(const std::string& id, const std::string& own_id, const Component& timekeeper,
                     const Checkpoint& checkpoint) {
  return checkpoint.components.contains(own_id) ? id == own_id : is_timekeeper_id(id, timekeeper.id);
}

/// Whether each task is given the state of all saved ones.
bool is_shared_out(const Component& component, const SavedComponent& saved) {
  const Traits& traits = component.traits();
  if (traits.keeps != Keeps::State || traits.rescales == Rescales::ByCopy) return false;
  // What such a spout reads may have changed too, and with it which task reads what.
  return traits.rescales == Rescales::ByChoice || saved.tasks.size() != component.tasks;
}

void restore_timekeeper(Task& task, const std::string& own_id, const Component& timekeeper,
                        const Checkpoint& checkpoint) {
  for (const auto& [id, saved] : checkpoint.components) {
    if (!keeps_time_from(id, own_id, timekeeper, checkpoint)) continue;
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
  if (!is_shared_out(component, saved)) {
    from.task = index % count;
    StateReader state = saved.tasks[from.task].reader(from);
    // A further task of a script is not to draw the same random numbers as another.
    if (index < count || has_state || StateReader(state).flag()) task.restore(state);
    return;
  }
  for (; from.task < count; ++from.task) {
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
  std::map<size_t, Holdings> holdings;
  for (const TaskAddress address : dataflow.tasks()) {
    const Component& component = plan.components[address.component];
    const std::optional<std::string> id = saved_id(plan, component);
    if (!id) continue;
    SavedComponent& saved = checkpoint.components[*id];
    if (const auto output = outputs.find(*id); output != outputs.end()) saved.output = output->second;
    Task& task = dataflow.task(address);
    saved.tasks.resize(component.tasks);
    saved.tasks[address.task] = save_task(task);
    Holdings& held = holdings[address.component];
    held = {saved.output.has_value(),
            held.variables || (task.bolt() != nullptr && task.bolt()->has_variables())};
  }
  for (const auto& [index, held] : holdings) {
    const Component& component = plan.components[index];
    checkpoint.components[*saved_id(plan, component)].terms = terms_of(plan, component, held);
  }
  return checkpoint;
}

void add_part(Checkpoint& whole, Checkpoint part) {
  whole.components.merge(part.components);
  for (auto& [id, more] : part.components) {
    SavedComponent& saved = whole.components.at(id);
    if (has_variables(more)) saved.terms = std::move(more.terms);
    for (size_t task = 0; task < more.tasks.size(); ++task) {
      if (!more.tasks[task].bytes.empty()) saved.tasks[task] = std::move(more.tasks[task]);
    }
  }
}

Checkpoint part_for(const Checkpoint& checkpoint, const Plan& plan, std::span<const TaskAddress> tasks) {
  Checkpoint part{.time = checkpoint.time, .version = checkpoint.version};
  for (const auto& [id, saved] : checkpoint.components)
    part.components[id] = {.tasks = std::vector<SavedTask>(saved.tasks.size()), .output = saved.output};
  for (const auto [index, task] : tasks) {
    const Component& component = plan.components[index];
    const std::string own_id = saved_id(plan, component).value_or("");
    for (const auto& [id, saved] : checkpoint.components) {
      if (component.keeps_time_for ? !keeps_time_from(id, own_id, component, checkpoint) : id != own_id)
        continue;
      if (component.keeps_time_for || is_shared_out(component, saved)) {
        part.components[id] = saved;
      } else {
        part.components[id].tasks[task % saved.tasks.size()] = saved.tasks[task % saved.tasks.size()];
      }
    }
  }
  return part;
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
  for (const TaskAddress address : dataflow.tasks()) {
    const Component& component = plan.components[address.component];
    const std::optional<std::string> id = saved_id(plan, component);
    if (!id) continue;
    const auto found = checkpoint.components.find(*id);
    const SavedComponent* saved = found == checkpoint.components.end() ? nullptr : &found->second;
    if (address.task == 0) {
      if (saved == nullptr && component.is_spout())
        note_fresh_spout(address.component, checkpoint, environment);
      if (saved != nullptr && saved->output) environment.sinks.continue_from(*id, *saved->output);
    }
    try {
      if (component.keeps_time_for) {
        restore_timekeeper(dataflow.task(address), *id, component, checkpoint);
      } else if (saved != nullptr) {
        restore_task(dataflow.task(address), plan, component, *saved, by);
      }
    } catch (const DamagedBytes& error) {
      throw RunError(fmt::format("cannot resume {}: {}", quote(*id), error.what()));
    }
  }
}

}  // namespace storm
