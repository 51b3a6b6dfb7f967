#include "cli/views/report/layers.h"

#include <algorithm>

namespace storm {
namespace {

/// What an edge takes of a layer that it passes through, in nodes.
constexpr double kPassageBreadth = 0.4;

/// Each node goes just after the last of its senders, and one without any just before its first receiver.
std::vector<Layers::Spot> assign_layers(size_t nodes, std::vector<std::pair<size_t, size_t>> edges) {
  std::vector<Layers::Spot> spots(nodes);
  std::ranges::sort(edges);
  for (const auto& [from, to] : edges) spots[to].layer = std::max(spots[to].layer, spots[from].layer + 1);
  std::vector<size_t> latest(nodes, nodes);
  for (const auto& [from, to] : edges) latest[from] = std::min(latest[from], spots[to].layer - 1);
  for (size_t node = 0; node < nodes; ++node) {
    if (spots[node].layer == 0 && latest[node] < nodes) spots[node].layer = latest[node];
  }
  return spots;
}

}  // namespace

Layers arrange(size_t nodes, const std::vector<std::pair<size_t, size_t>>& edges) {
  Layers layers{assign_layers(nodes, edges)};
  std::vector<Layers::Spot>& spots = layers.spots;
  std::vector<std::vector<size_t>> senders(nodes);
  for (const auto& [from, to] : edges) {
    std::vector<size_t>& route = layers.routes.emplace_back(1, from);
    for (size_t layer = spots[from].layer + 1; layer < spots[to].layer; ++layer) {
      senders.emplace_back(1, route.back());
      route.push_back(spots.size());
      spots.push_back({layer});
    }
    senders[to].push_back(route.back());
    route.push_back(to);
  }

  std::vector<std::vector<size_t>> members;
  for (size_t spot = 0; spot < spots.size(); ++spot) {
    members.resize(std::max(members.size(), spots[spot].layer + 1));
    members[spots[spot].layer].push_back(spot);
  }
  layers.count = members.size();
  const auto breadth_of = [&](size_t spot) { return spot < nodes ? 1 : kPassageBreadth; };
  for (std::vector<size_t>& layer : members) {
    double breadth = 0;
    for (const size_t spot : layer) {
      breadth += breadth_of(spot);
      for (const size_t sender : senders[spot])
        spots[spot].offset += spots[sender].offset / static_cast<double>(senders[spot].size());
    }
    // In the order of the mean place of their senders.
    std::ranges::stable_sort(layer, {}, [&](size_t spot) { return spots[spot].offset; });
    double filled = -breadth / 2;
    for (const size_t spot : layer) {
      spots[spot].offset = filled + breadth_of(spot) / 2;
      filled += breadth_of(spot);
    }
    layers.breadth = std::max(layers.breadth, breadth);
  }
  return layers;
}

}  // namespace storm
