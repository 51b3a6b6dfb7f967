#include "engine/cluster/description.h"

#include <algorithm>
#include <bit>
#include <set>

#include "engine/cluster/credit.h"
#include "engine/config/node_json.h"

namespace storm::cluster {
namespace {

using Json = nlohmann::ordered_json;

/// A timeout is held off by messages, which need some time to arrive.
constexpr size_t kLeastTimeoutSeconds = 10;
constexpr size_t kMostQueueSlots = 1 << 20;

/// The user's, but for what the task processes do themselves and what they rely on.
Json storm_config(const Plan& plan) {
  Json config = plan.config.written.is_map() ? json_of(plan.config.written) : Json::object();
  config.update(
      {{"topology.workers", plan.config.workers},
       {"topology.message.timeout.secs", std::max(plan.config.message_timeout_seconds, kLeastTimeoutSeconds)},
       {"topology.enable.message.timeouts", true},
       {"topology.max.spout.pending", nullptr},
       {"topology.max.task.parallelism", nullptr},
       {"topology.tick.tuple.freq.secs", nullptr},
       // Storm's own batches would delay ours, and may be filled by one thread only.
       {"topology.producer.batch.size", 1},
       {"topology.transfer.batch.size", 1},
       // Credit keeps the queues short. One that did fill would hold up the credit too.
       {"topology.executor.receive.buffer.size",
        std::min(kMostQueueSlots, std::bit_ceil((plan.sources + 1) * kMostSpoutMessages))},
       // A tuple is a whole batch, so none may be left out of the counts.
       {"topology.stats.sample.rate", 1.0}});
  if (config.value("topology.acker.executors", Json(0)) == 0) config["topology.acker.executors"] = nullptr;
  return config;
}

/// Sender, stream and receiver.
using Link = std::array<std::string, 3>;

std::set<Link> links_of(const TaskMap& task_map) {
  const Plan& plan = task_map.plan();
  std::set<Link> links;
  for (const Edge& edge : plan.edges) {
    const StormComponent& from = task_map.component_of(edge.from);
    const StormComponent& to = task_map.component_of(edge.to);
    if (&from == &to) continue;
    links.insert({from.id, task_map.stream_of(edge), to.id});
    if (!plan.sender_of(edge).is_spout()) links.insert({to.id, std::string(kCreditStream), from.id});
  }
  for (const StormComponent& storm_component : task_map.storm_components()) {
    const Component& spout = plan.components[storm_component.component];
    const auto probe_behind = [&](size_t component) {
      for (const StormComponent* bolt : task_map.downstream_of(component))
        links.insert({storm_component.id, std::string(kProbeStream), bolt->id});
    };
    if (spout.start_after) probe_behind(*spout.start_after);
    if (spout.traits().commits()) probe_behind(storm_component.component);
  }
  return links;
}

}  // namespace

std::string describe_for_storm(const TaskMap& task_map, const std::string& name) {
  Json components = Json::array();
  for (const StormComponent& storm_component : task_map.storm_components()) {
    const Component& component = task_map.plan().components[storm_component.component];
    components.push_back({{"id", storm_component.id},
                          {"spout", component.is_spout()},
                          {"executors", std::min(component.executors.size(), storm_component.storm_tasks)},
                          {"tasks", storm_component.storm_tasks}});
  }
  Json streams = Json::array();
  for (const auto& [from, stream, to] : links_of(task_map))
    streams.push_back({{"from", from}, {"stream", stream}, {"to", to}});
  const Json description = {{"name", name},
                            {"config", storm_config(task_map.plan())},
                            {"components", components},
                            {"streams", streams}};
  return description.dump(1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace storm::cluster
