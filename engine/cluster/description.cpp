#include "engine/cluster/description.h"

#include <algorithm>
#include <set>

#include "engine/config/node_json.h"

namespace storm::cluster {
namespace {

using Json = nlohmann::ordered_json;

/// The user's, but for what the task processes do themselves and what they rely on.
Json storm_config(const Plan& plan) {
  Json config = plan.config.written.is_map() ? json_of(plan.config.written) : Json::object();
  config.update({{"topology.workers", plan.config.workers},
                 {"topology.acker.executors", 0},
                 {"topology.max.spout.pending", nullptr},
                 {"topology.max.task.parallelism", nullptr},
                 {"topology.tick.tuple.freq.secs", nullptr},
                 // Storm's own batches would delay ours, and may be filled by one thread only.
                 {"topology.producer.batch.size", 1},
                 {"topology.transfer.batch.size", 1},
                 // Credit keeps the queues short. One that did fill would hold up the credit too.
                 {"topology.executor.receive.buffer.size", 32'768},
                 // A tuple is a whole batch, so none may be left out of the counts.
                 {"topology.stats.sample.rate", 1.0}});
  return config;
}

/// Sender, stream and receiver.
using Route = std::tuple<std::string, size_t, std::string>;

std::set<Route> routes_of(const TaskMap& task_map) {
  std::set<Route> routes;
  const auto connect = [&](const StormComponent& from, size_t stream, const StormComponent& to) {
    if (&from == &to) return;
    routes.insert(
        {{from.id, stream, to.id}, {from.id, kControlStream, to.id}, {to.id, kControlStream, from.id}});
  };
  const std::vector<Edge>& edges = task_map.plan().edges;
  for (size_t edge = 0; edge < edges.size(); ++edge) {
    connect(task_map.component_of(edges[edge].from), task_map.stream_of(edge),
            task_map.component_of(edges[edge].to));
  }
  for (const StormComponent& component : task_map.storm_components())
    connect(component, kControlStream, task_map.storm_components().back());
  return routes;
}

Json describe_component(const StormComponent& storm_component, const Topology& topology) {
  const Component* component = storm_component.component;
  const size_t executors = component == nullptr ? 1 : component->executors.size();
  Json described = {{"id", storm_component.id},
                    {"executors", std::min(executors, storm_component.storm_tasks)},
                    {"tasks", storm_component.storm_tasks}};
  for (const ComponentDef& def : topology.components) {
    if (component == nullptr || component->hidden || def.id.text != component->id) continue;
    for (const char* key : kResourceLoads) {
      if (const Node* load = def.written.find(key)) described[key] = load->value().as_number();
    }
  }
  return described;
}

}  // namespace

std::string describe_for_storm(const Job& job, const Topology& topology, const TaskMap& task_map,
                               const std::string& name) {
  Json components = Json::array();
  for (const StormComponent& storm_component : task_map.storm_components())
    components.push_back(describe_component(storm_component, topology));
  Json routes = Json::array();
  for (const auto& [from, stream, to] : routes_of(task_map))
    routes.push_back({{"from", from}, {"stream", task_map.streams()[stream]}, {"to", to}});
  const Json description = {{"name", name},
                            {"config", storm_config(task_map.plan())},
                            {"components", components},
                            {"switch", task_map.free_id("storm-run-switch")},
                            {"streams", task_map.streams()},
                            {"routes", routes},
                            {"folder", job.folder ? job.folder->path : ""},
                            {"lasting", job.settings.state_lasts()}};
  return description.dump(1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace storm::cluster
