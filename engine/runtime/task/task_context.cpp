#include "engine/runtime/task/task_context.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/errors.h"
#include "engine/base/machine.h"
#include "engine/base/text.h"
#include "engine/plan/task_ids.h"

namespace storm {

TaskContext::TaskContext(Environment& environment, size_t component, size_t index, Output& out,
                         TaskStats& stats, SendNow send_now)
    : Context({environment.plan.components[component].id, index, environment.plan.components[component].tasks,
               environment.settings, environment.clock}),
      environment_(environment),
      component_(environment.plan.components[component]),
      out_(out),
      stats_(stats),
      shared_(environment.shared[component]),
      tracker_(environment, component_, index, stats),
      send_now_(std::move(send_now)) {
  for (const size_t output : component_.outputs) {
    const Edge& edge = environment.plan.edges[output];
    if (component_.traits().rejects && environment.plan.stream_of(edge).name == kErrorsStream)
      errors_ = edge.stream;
  }
}

std::optional<size_t> TaskContext::task_count_of(std::string_view id) const {
  const std::optional<size_t> position = environment_.plan.position_of(id);
  return position ? std::optional(environment_.plan.components[*position].tasks) : std::nullopt;
}

size_t TaskContext::memory_share() const {
  const auto is_keyed = [](const Component& each) {
    return each.keying() || (each.window() && !each.hidden);
  };
  const auto keyed = static_cast<size_t>(std::ranges::count_if(environment_.plan.components, is_keyed));
  return usable_memory() / 2 / std::max<size_t>(1, keyed);
}

std::optional<size_t> TaskContext::direct_receivers(size_t stream) const {
  std::optional<size_t> least;
  for (const size_t output : component_.outputs) {
    const Edge& edge = environment_.plan.edges[output];
    if (edge.stream != stream || edge.grouping.type != GroupingType::Direct) continue;
    least = std::min(least.value_or(SIZE_MAX), environment_.plan.components[edge.to].tasks);
  }
  return least;
}

TopologyContext TaskContext::topology_context() const {
  return topology_context_of(environment_.plan, component_);
}

std::vector<TopologyContext::Part> TaskContext::topology_parts() const {
  return parts_of(environment_.plan);
}

void TaskContext::log(Severity severity, const std::string& line) {
  environment_.log(
      {severity, component_.id, line, fmt::format("{}[{}]: ", printable(component_.id), task_index())});
}

void TaskContext::report_broker(bool is_up, const std::string& line) {
  log(is_up ? Severity::Note : Severity::Warning, line);
  environment_.note_outage(component_.id, task_index(), is_up ? std::nullopt : std::optional(line));
}

std::string TaskContext::place_of(Origin origin) const {
  origin = environment_.acker.record_of(origin);
  if (!origin.known()) return "";
  return environment_.sources[environment_.numbering.source_of(origin)].place(origin.position()) + ": ";
}

void TaskContext::reject(const BadRecord& bad) {
  if (errors_) {
    const std::string record = repair_utf8(bad.record);
    const std::string error = repair_utf8(place_of(bad.origin) + bad.cause);
    out_.stream(*errors_).emit({Value::of_text(record), Value::of_text(error)}, bad.origin);
  } else if (!settings().skip_bad_records) {
    throw RunError(fmt::format("{}{} (in {}); {}pass over such records with --on-error skip",
                               place_of(bad.origin), bad.cause, quote(component_.id),
                               bad.remedy.empty() ? "" : bad.remedy + ", or "));
  } else if (stats_.skipped++ == 0) {
    warn("skipped", fmt::format("skipping {}{}", place_of(bad.origin), bad.cause));
  }
}

}  // namespace storm
