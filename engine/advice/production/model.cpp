#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "engine/advice/production/production_advice.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

using OrderedJson = nlohmann::ordered_json;

Node node_of(const OrderedJson& json) {
  if (!json.is_structured()) {
    Node scalar = Node::scalar(json.is_string() ? json.get<std::string>() : json.dump(), {});
    scalar.quoted = json.is_string();
    return scalar;
  }
  Node node = Node::empty(json.is_array() ? Node::Shape::List : Node::Shape::Map, {});
  for (const auto& [key, value] : json.items()) {
    if (node.is_map()) node.keys.push_back(Node::scalar(key, {}));
    node.items.push_back(node_of(value));
  }
  return node;
}

/// A generator has one stream, so each stream of a spout is one of its own.
std::string generator_id(const MeasuredComponent& spout, const std::string& stream) {
  return spout.outputs.size() > 1 ? spout.id + "-" + stream : spout.id;
}

/// Streams are numbered, so that no name from the figures stands in Lua.
std::string stream_id(const MeasuredComponent& bolt, const std::string& stream) {
  return fmt::format("s{}", std::ranges::find(bolt.outputs, stream, &MeasuredComponent::Output::stream) -
                                bolt.outputs.begin());
}

/// Emits its measured number of tuples for each one, on each stream.
OrderedJson bolt_options(const MeasuredComponent& bolt) {
  OrderedJson streams = OrderedJson::object();
  std::string body;
  for (const auto& [stream, emitted] : bolt.outputs) {
    const std::string id = stream_id(bolt, stream);
    streams[id] = {"key"};
    body += fmt::format("  pass('{}', {:.4g})\n", id, ratio(emitted, bolt.executed));
  }
  return {
      {"streams", streams},
      {"lua",
       "local owed = {}\nlocal function pass(stream, share)\n  owed[stream] = (owed[stream] or 0) + share\n"
       "  while owed[stream] >= 1 do\n    owed[stream] = owed[stream] - 1\n    emit_to(stream, 0)\n  "
       "end\nend\n"
       "function process()\n" +
           body + "end\n"}};
}

OrderedJson grouping_of(bool to_all, const TaskLoads& loads) {
  if (to_all || loads.excess == 0) return {{"type", to_all ? "all" : "shuffle"}};
  return {{"type", "custom"},
          {"lua", fmt::format("math.random() < {:.3f} and 0 or math.random(0, tasks - 1)",
                              loads.excess / loads.total())}};
}

}  // namespace

Node production_model(const ProductionFigures& figures, const ProductionAdvice& proposal) {
  OrderedJson model = {{"name", figures.name},
                       {"spouts", OrderedJson::array()},
                       {"bolts", OrderedJson::array()},
                       {"streams", OrderedJson::array()}};
  for (const MeasuredComponent& each : figures.components) {
    if (!each.has_reply)
      throw RunError(
          fmt::format("a model needs the reply for every component, and has none for {}", quote(each.id)));
  }
  for (size_t index = 0; index < figures.components.size(); ++index) {
    const MeasuredComponent& each = figures.components[index];
    const Advice::Size& size = proposal.advice.sizes[index];
    for (const auto& [stream, emitted] : each.is_spout ? each.outputs : decltype(each.outputs)()) {
      const OrderedJson phase = {{"rate", std::max(0.1, std::round(emitted * proposal.scale * 10) / 10)},
                                 {"for", "10s"}};
      model["spouts"].push_back({{"id", generator_id(each, stream)},
                                 {"type", "generator"},
                                 {"options", {{"phases", OrderedJson::array({phase})}}}});
    }
    // A bolt that has had no tuple has no known stream.
    if (each.inputs.empty()) continue;
    model["bolts"].push_back({{"id", each.id},
                              {"type", each.outputs.empty() ? "discard" : "script"},
                              {"parallelism", size.executors},
                              {"numTasks", size.tasks},
                              {"cost", fmt::format("{:.0f}us", each.latency * 1e6)}});
    if (!each.outputs.empty()) model["bolts"].back()["options"] = bolt_options(each);
    for (const MeasuredComponent::Input& input : each.inputs) {
      const MeasuredComponent* sender = figures.find(input.from);
      if (sender == nullptr || sender->emitted_on(input.stream) == 0) continue;
      OrderedJson grouping = grouping_of(is_broadcast(figures, each, input), proposal.loads[index]);
      if (!sender->is_spout) grouping["streamId"] = stream_id(*sender, input.stream);
      model["streams"].push_back(
          {{"from", sender->is_spout ? generator_id(*sender, input.stream) : sender->id},
           {"to", each.id},
           {"grouping", grouping}});
    }
  }
  return node_of(model);
}

}  // namespace storm
