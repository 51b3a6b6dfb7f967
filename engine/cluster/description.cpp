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

/// The user's, but for what the hosts do themselves and what they rely on.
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

std::set<Link> links_of(const Layout& layout) {
  const Plan& plan = layout.plan();
  std::set<Link> links;
  for (const Edge& edge : plan.edges) {
    const Site& from = layout.site_of(edge.from);
    const Site& to = layout.site_of(edge.to);
    if (&from == &to) continue;
    links.insert({from.id, layout.stream_of(edge), to.id});
    if (!plan.sender_of(edge).is_spout()) links.insert({to.id, std::string(kCreditStream), from.id});
  }
  for (const Site& site : layout.sites()) {
    const Component& spout = plan.components[site.component];
    const auto probe_behind = [&](size_t component) {
      for (const Site* bolt : layout.downstream_of(component))
        links.insert({site.id, std::string(kProbeStream), bolt->id});
    };
    if (spout.start_after) probe_behind(*spout.start_after);
    if (spout.traits().commits()) probe_behind(site.component);
  }
  return links;
}

}  // namespace

std::string describe_for_storm(const Layout& layout, const std::string& name) {
  Json components = Json::array();
  for (const Site& site : layout.sites()) {
    const Component& component = layout.plan().components[site.component];
    components.push_back({{"id", site.id},
                          {"spout", component.is_spout()},
                          {"executors", std::min(component.executors.size(), site.stations)},
                          {"tasks", site.stations}});
  }
  Json streams = Json::array();
  for (const auto& [from, stream, to] : links_of(layout))
    streams.push_back({{"from", from}, {"stream", stream}, {"to", to}});
  const Json description = {{"name", name},
                            {"config", storm_config(layout.plan())},
                            {"components", components},
                            {"streams", streams}};
  return description.dump(1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace storm::cluster
