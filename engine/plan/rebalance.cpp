#include "engine/plan/rebalance.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/placement.h"

namespace storm {
namespace {

constexpr std::string_view kParallelism = "parallelism";

/// The place in `now` of the first difference in meaning. The order of a map's keys can matter, and counts.
std::optional<Place> difference(const Node& before, const Node& now) {
  const bool same_scalar = before.text == now.text && before.value().kind() == now.value().kind();
  if (before.shape != now.shape || !same_scalar) return now.place;
  for (size_t i = 0; i < now.items.size(); ++i) {
    if (i == before.items.size() || (now.is_map() && before.keys[i].text != now.keys[i].text)) {
      return now.is_map() ? now.keys[i].place : now.items[i].place;
    }
    if (auto place = difference(before.items[i], now.items[i])) return place;
  }
  return before.items.size() == now.items.size() ? std::nullopt : std::optional(now.place);
}

/// All that a rebalance may not change.
Node fixed_parts(const Topology& topology) {
  Node parts = Node::empty(Node::Shape::List, topology.place);
  parts.items = {Node::scalar(topology.name, topology.place), topology.config.written};
  if (!parts.items.back().place.source) parts.items.back().place = topology.place;
  for (const ComponentDef& def : topology.components)
    parts.items.emplace_back(def.written).take(kParallelism);
  for (const StreamDef& def : topology.streams) parts.items.push_back(def.written);
  return parts;
}

size_t hint_of(const ComponentDef& def) {
  if (def.is_auto) return def.executors;
  const Node* hint = def.written.find(kParallelism);
  return hint != nullptr ? as_key(hint->value()).low_bits() : 1;
}

}  // namespace

std::optional<Plan> rebalanced(Plan running, const Topology& before, const Topology& now,
                               Diagnostics& diagnostics) {
  if (const auto place = difference(fixed_parts(before), fixed_parts(now))) {
    diagnostics.error(*place, "this has changed, but only \"parallelism\" can while the topology runs");
    return std::nullopt;
  }
  for (size_t i = 0; i < now.components.size(); ++i) {
    const ComponentDef& def = now.components[i];
    Component& component = *std::ranges::find_if(
        running.components, [&](const Component& each) { return !each.hidden && each.id == def.id.text; });
    const size_t hint = hint_of(def);
    if (hint <= component.tasks || def.is_auto || hint == hint_of(before.components[i])) {
      component.executors = split_tasks(component.tasks, std::min(hint, component.tasks));
      continue;
    }
    diagnostics.error(def.written.find(kParallelism)->place,
                      fmt::format("parallelism {} is refused: {} has only {}, and stays as it is", hint,
                                  quote(component.id), count_of(component.tasks, "task")),
                      "tasks are fixed when a run starts; start it with a larger numTasks");
  }
  place_executors(running);
  return running;
}

}  // namespace storm
