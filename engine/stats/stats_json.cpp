#include <nlohmann/json.hpp>

#include "engine/stats/stats.h"

namespace storm {
namespace {

using Json = nlohmann::ordered_json;

Json executor_json(const ExecutorStats& executor, const RunStats& run) {
  Json tasks = Json::array();
  for (size_t i = 0; i < executor.tasks; ++i) tasks.push_back(executor.first_task + i);
  return {{"worker", executor.worker},
          {"tasks", tasks},
          {"capacity", run.share(executor.busy)},
          {"blocked", run.share(executor.blocked)}};
}

Json component_json(const ComponentStats& component, const RunStats& run) {
  const TaskStats total = component.total();
  Json json = {{"kind", component.is_spout ? "spout" : "bolt"},
               {"type", component.type},
               {"executed", total.executed},
               {"emitted", total.emitted},
               {"transferred", total.transferred},
               {"acked", total.acked},
               {"failed", total.failed},
               {"skipped", total.skipped},
               {"late", total.late},
               {"capacity", run.share(component.most_busy())},
               {"peak_capacity", component.peak_capacity},
               {"saturated_s", to_seconds(component.saturated)},
               {"blocked", run.share(component.most_blocked())},
               {"execute_latency_ms", component.execute_latency_ms()}};
  if (component.is_spout) {
    json["max_pending"] = total.max_pending;
    json["complete_latency_ms"] = component.complete_latency_ms();
    json["peak_backlog"] = component.peak_backlog;
  } else {
    json["queue_wait_ms"] = component.queue_wait_ms();
    json["remote"] = total.remote;
    json["spilled_rows"] = total.spilled_rows;
  }
  for (const ExecutorStats& executor : component.executors)
    json["executors"].push_back(executor_json(executor, run));
  for (const TaskStats& task : component.tasks) {
    json["tasks"].push_back({{"executed", task.executed}, {"emitted", task.emitted}});
  }
  return json;
}

Json point_json(const TimelinePoint& point, const RunStats& run) {
  Json json = {{"t_s", to_seconds(point.time)}};
  for (size_t i = 0; i < run.components.size(); ++i) {
    const Activity& activity = point.components[i];
    Json& component = json["components"][run.components[i].id];
    component = {{"executed", activity.executed},
                 {"emitted", activity.emitted},
                 {"capacity", activity.capacity},
                 {"blocked", activity.blocked},
                 {"queued", activity.queued}};
    if (run.components[i].is_spout) component["backlog"] = activity.backlog;
  }
  return json;
}

}  // namespace

std::string stats_json(const RunStats& stats) {
  Json json = {{"version", 1}, {"topology", stats.topology}, {"elapsed_s", to_seconds(stats.elapsed)}};
  if (stats.failed) json["failed"] = true;
  for (const ComponentStats& component : stats.components) {
    json["components"][component.id] = component_json(component, stats);
  }
  json["timeline"] = Json::array();
  for (const TimelinePoint& point : stats.timeline) json["timeline"].push_back(point_json(point, stats));
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace storm
