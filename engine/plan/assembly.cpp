#include "engine/plan/assembly.h"

#include <algorithm>

#include "engine/plan/placement.h"

namespace storm {
namespace {

/// Whether results, as opposed to bad and late records, end in a sink.
bool has_sink(const Plan& plan) {
  std::vector<bool> gets_results(plan.components.size());
  for (const Edge& edge : plan.edges) {
    const bool from_results = plan.components[edge.from].is_spout() || gets_results[edge.from];
    const std::string& stream = plan.stream_of(edge).name;
    if (!from_results || stream == kErrorsStream || stream == kLateStream) continue;
    gets_results[edge.to] = true;
    if (plan.components[edge.to].spec->role == Role::Sink) return true;
  }
  return false;
}

}  // namespace

size_t add_component(Plan& plan, Component component, std::vector<Edge> inputs) {
  const size_t index = plan.components.size();
  for (Edge& edge : inputs) {
    edge.to = index;
    component.inputs.push_back(plan.edges.size());
    plan.components[edge.from].outputs.push_back(plan.edges.size());
    plan.edges.push_back(std::move(edge));
  }
  plan.components.push_back(std::move(component));
  return index;
}

StreamSpec errors_stream() {
  return {std::string(kErrorsStream), {{{"record", FieldType::Text}, {"error", FieldType::Text}}}};
}

size_t add_combiner(Plan& plan, Edge feed, const Component& receiver, const Combiner& combiner) {
  const Component& sender = plan.components[feed.from];
  Component component{
      .id = receiver.id,
      .spec = receiver.spec,
      .place = receiver.place,
      .blueprint = {.make_bolt = combiner.make,
                    .streams = {{std::string(kDefaultStream), combiner.partial}, errors_stream()},
                    .window = receiver.blueprint.window,
                    .rejects = receiver.blueprint.rejects,
                    .keeps = Keeps::State},
      .tasks = sender.tasks,
      .executors = sender.executors,
      .hidden = true,
      .host = feed.from};
  feed.grouping = {.type = GroupingType::Forward};
  return add_component(plan, std::move(component), {std::move(feed)});
}

void add_errors_of_combiners(const Plan& plan, std::vector<Edge>& edges) {
  Edge edge = edges.back();
  for (const size_t input : plan.components[edge.from].inputs) {
    edge.from = plan.edges[input].from;
    edge.stream = 1;
    if (plan.components[edge.from].host) edges.push_back(edge);
  }
}

void add_default_sink(Plan& plan, const Topology& topology, const Registry& registry,
                      Diagnostics& diagnostics) {
  if (has_sink(plan)) return;
  const OperatorSpec& spec = registry.default_sink();
  const Node no_options = Node::empty(Node::Shape::Map, topology.place);
  const std::optional<Options> options = Options::check(no_options, spec.options, spec.name, diagnostics);
  std::vector<Input> inputs;
  std::vector<Edge> edges;
  for (size_t from = 0; from < plan.components.size(); ++from) {
    const Component& bolt = plan.components[from];
    const std::vector<StreamSpec>& streams = bolt.blueprint.streams;
    const auto reads_default = [&](size_t edge) { return plan.edges[edge].stream == 0; };
    if (bolt.is_spout() || streams.empty() || streams[0].name != kDefaultStream) continue;
    if (std::ranges::any_of(bolt.outputs, reads_default)) continue;
    edges.push_back({.from = from, .input = inputs.size(), .grouping = {.type = GroupingType::Global}});
    inputs.push_back({bolt.id, streams[0].name, streams[0].schema, bolt.place});
  }
  if (inputs.empty() || !options) return;
  add_component(plan,
                {.id = spec.name,
                 .spec = &spec,
                 .blueprint = spec.plan(Planning(spec.name, *options, inputs, topology.folder, diagnostics)),
                 .executors = split_tasks(1, 1),
                 .hidden = true,
                 .options = *options},
                std::move(edges));
}

}  // namespace storm
