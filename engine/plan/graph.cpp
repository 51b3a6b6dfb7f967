#include "engine/plan/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/text.h"

namespace storm {
namespace {

class GraphOrder {
 public:
  GraphOrder(const Topology& topology, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    for (const ComponentDef& def : topology.components) add_component(def);
    for (const StreamDef& stream : topology.streams) add_stream(stream);
    for (Vertex& vertex : vertices_) check_has_input(vertex);
  }

  std::vector<Vertex> sorted() {
    std::vector<size_t> waiting_for(vertices_.size());
    std::vector<std::vector<size_t>> receivers(vertices_.size());
    std::set<size_t> ready;
    for (size_t i = 0; i < vertices_.size(); ++i) {
      for (const StreamDef* input : vertices_[i].inputs) receivers[sender(*input)].push_back(i);
      waiting_for[i] = vertices_[i].inputs.size();
      if (waiting_for[i] == 0) ready.insert(i);
    }
    std::vector<Vertex> order;
    while (!ready.empty()) {
      const size_t next = ready.extract(ready.begin()).value();
      order.push_back(vertices_[next]);
      for (const size_t receiver : receivers[next]) {
        if (--waiting_for[receiver] == 0) ready.insert(receiver);
      }
    }
    std::vector<bool> walked(vertices_.size());
    for (size_t i = 0; i < vertices_.size(); ++i) {
      if (waiting_for[i] == 0) continue;
      report_cycle_behind(i, waiting_for, walked);
      order.push_back({vertices_[i].def, {}, false});
    }
    return order;
  }

 private:
  size_t sender(const StreamDef& stream) const { return by_id_.at(stream.from.text); }

  void add_component(const ComponentDef& def) {
    const auto [entry, added] = by_id_.emplace(def.id.text, vertices_.size());
    if (added) {
      vertices_.push_back({&def});
      ids_.push_back(def.id.text);
      return;
    }
    const Place& first = vertices_[entry->second].def->id.place;
    diagnostics_.error(def.id.place,
                       fmt::format("the id {} is already used on line {}{}", quote(def.id.text), first.line(),
                                   first.source == def.id.place.source ? "" : " of " + first.source->name));
  }

  Vertex* find(const Node& id) {
    if (const auto found = by_id_.find(id.text); found != by_id_.end()) return &vertices_[found->second];
    diagnostics_.error(id.place, fmt::format("there is no component {}", quote(id.text)),
                       suggest(id.text, ids_));
    return nullptr;
  }

  void add_stream(const StreamDef& stream) {
    const Vertex* from = find(stream.from);
    Vertex* to = find(stream.to);
    if (to == nullptr) {
      lost_receiver_ = true;
    } else if (to->def->is_spout) {
      diagnostics_.error(stream.to.place,
                         fmt::format("{} is a spout, which takes no input", quote(stream.to.text)));
    } else if (from == nullptr) {
      to->sound = false;
    } else {
      to->inputs.push_back(&stream);
    }
  }

  void check_has_input(Vertex& vertex) {
    if (vertex.def->is_spout || !vertex.inputs.empty() || !vertex.sound) return;
    vertex.sound = false;
    // A misspelt receiver has been reported, and is most likely this one.
    if (lost_receiver_) return;
    diagnostics_.error(vertex.def->id.place,
                       fmt::format("the bolt {} has no input", quote(vertex.def->id.text)),
                       fmt::format("add a stream with to: {}", vertex.def->id.text));
  }

  /// Walks upstream through unordered vertices, which must lead into a cycle, and reports it if it is new.
  void report_cycle_behind(size_t vertex, const std::vector<size_t>& waiting_for, std::vector<bool>& walked) {
    std::vector<const StreamDef*> path;
    while (!walked[vertex]) {
      walked[vertex] = true;
      path.push_back(*std::ranges::find_if(
          vertices_[vertex].inputs, [&](const StreamDef* input) { return waiting_for[sender(*input)] > 0; }));
      vertex = sender(*path.back());
    }
    std::vector<std::string> cycle = {ids_[vertex]};
    for (; !path.empty(); path.pop_back()) {
      cycle.push_back(path.back()->to.text);
      if (cycle.back() != cycle.front()) continue;
      diagnostics_.error(path.back()->place, "the streams form a cycle: " + join(cycle, " -> "));
      return;
    }
  }

  Diagnostics& diagnostics_;
  std::vector<Vertex> vertices_;
  std::vector<std::string> ids_;
  std::map<std::string, size_t> by_id_;
  bool lost_receiver_ = false;
};

}  // namespace

std::vector<Vertex> order_components(const Topology& topology, Diagnostics& diagnostics) {
  return GraphOrder(topology, diagnostics).sorted();
}

}  // namespace storm
