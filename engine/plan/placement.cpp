#include "engine/plan/placement.h"

#include <fmt/core.h>

#include <map>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kMostChannels = 1'000'000;

/// Storm sorts ids as Java does, by UTF-16 units, which puts emoji before the last characters of the BMP.
std::vector<std::pair<char16_t, char32_t>> java_order(std::string_view id) {
  std::vector<std::pair<char16_t, char32_t>> units;
  while (!id.empty()) {
    const char32_t code_point = take_code_point(id);
    units.emplace_back(first_utf16_unit(code_point), code_point);
  }
  return units;
}

}  // namespace

std::vector<ExecutorPlan> split_tasks(size_t tasks, size_t executors) {
  std::vector<ExecutorPlan> ranges;
  for (size_t first = 0; first < tasks; first += ranges.back().tasks) {
    ranges.push_back(
        {.first_task = first, .tasks = tasks / executors + (ranges.size() < tasks % executors ? 1 : 0)});
  }
  return ranges;
}

void place_executors(Plan& plan) {
  std::map<std::vector<std::pair<char16_t, char32_t>>, Component*> by_id;
  for (Component& component : plan.components) {
    if (!component.hidden) by_id[java_order(component.id)] = &component;
  }
  size_t dealt = 0;
  for (const auto& [id, component] : by_id) {
    for (ExecutorPlan& executor : component->executors) executor.worker = dealt++ % plan.config.workers;
  }
  for (Component& component : plan.components) {
    if (component.runs_in) component.executors = plan.components[*component.runs_in].executors;
  }
}

bool check_size(const Topology& topology, Diagnostics& diagnostics) {
  std::map<std::string_view, size_t> tasks_of;
  size_t tasks = 0;
  for (const ComponentDef& def : topology.components) {
    tasks_of[def.id.text] = def.tasks;
    tasks += def.tasks;
    if (tasks <= kMostTasks) continue;
    diagnostics.error(def.id.place,
                      fmt::format("the topology passes the limit of {} tasks here", kMostTasks));
    return false;
  }
  size_t channels = 0;
  for (const StreamDef& stream : topology.streams) {
    channels += tasks_of[stream.from.text] * tasks_of[stream.to.text];
    if (channels <= kMostChannels) continue;
    diagnostics.error(stream.place,
                      fmt::format("the topology passes the limit of {} channels here", kMostChannels),
                      "a stream has one from each sending task to each receiving task");
    return false;
  }
  return true;
}

}  // namespace storm
