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
    if (!from_results || !plan.stream_of(edge).has_results()) continue;
    gets_results[edge.to] = true;
    if (plan.components[edge.to].is_sink()) return true;
  }
  return false;
}

class Dropper final : public Bolt {
  Coroutine process(Rows /*rows*/, Output& /*out*/) override { return {}; }
};

void adopt(Component& component, SinkPlan sink, DryRun dry_run) {
  if (dry_run != DryRun::No && sink.destination.kind == Destination::Kind::Unknown) sink.make = make_dropper;
  component.as_bolt = {
      .make = std::move(sink.make), .traits = sink.traits, .awaited = std::move(sink.awaited)};
  component.destination = std::move(sink.destination);
  component.shows_order = sink.shows_order;
}

}  // namespace

std::unique_ptr<Bolt> make_dropper(Context& /*context*/) {
  return std::make_unique<Dropper>();
}

void plan_by_operator(Component& component, const Planning& planning) {
  const auto& plan = component.spec->plan;
  switch (component.spec->role()) {
    case Role::Spout:
      component.as_spout = std::get<SpoutPlanner>(plan)(planning);
      break;
    case Role::Bolt:
      component.as_bolt = std::get<BoltPlanner>(plan)(planning);
      break;
    case Role::Sink:
      adopt(component, std::get<SinkPlanner>(plan)(planning), planning.dry_run());
  }
}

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
      .as_bolt = {.make = combiner.make,
                  .streams = {{std::string(kDefaultStream), combiner.partial}, errors_stream()},
                  .traits = {.keeps = Keeps::State, .rejects = receiver.traits().rejects},
                  .window = receiver.window()},
      .tasks = sender.tasks,
      .executors = sender.executors,
      .hidden = true,
      .combines_for = feed.from,
      .runs_in = feed.from};
  for (const StreamSpec& stream : receiver.streams()) {
    if (stream.name == kLateStream) component.streams().insert(component.streams().begin() + 1, stream);
  }
  feed.grouping = {.type = GroupingType::Forward};
  return add_component(plan, std::move(component), {std::move(feed)});
}

void add_hidden_sink(Plan& plan, std::span<const size_t> senders, const Topology& topology,
                     const Registry& registry, Diagnostics& diagnostics) {
  const OperatorSpec& spec = registry.default_sink();
  const Node no_options = Node::empty(Node::Shape::Map, topology.place);
  const std::optional<Options> options = Options::check(no_options, spec.options, spec.name, diagnostics);
  if (senders.empty() || !options) return;
  std::vector<Input> inputs;
  std::vector<Edge> edges;
  for (const size_t from : senders) {
    const Component& bolt = plan.components[from];
    edges.push_back({.from = from, .input = inputs.size(), .grouping = {.type = GroupingType::Global}});
    inputs.push_back({bolt.id, bolt.streams()[0].name, bolt.streams()[0].schema, bolt.place});
  }
  Component sink{
      .id = spec.name, .spec = &spec, .executors = split_tasks(1, 1), .hidden = true, .options = *options};
  plan_by_operator(sink, Planning(spec.name, *options, inputs, topology.folder, diagnostics));
  add_component(plan, std::move(sink), std::move(edges));
}

void add_default_sink(Plan& plan, const Topology& topology, const Registry& registry,
                      Diagnostics& diagnostics) {
  if (has_sink(plan)) return;
  std::vector<size_t> unread;
  for (size_t from = 0; from < plan.components.size(); ++from) {
    const Component& bolt = plan.components[from];
    const std::vector<StreamSpec>& streams = bolt.streams();
    const auto reads_default = [&](size_t edge) { return plan.edges[edge].stream == 0; };
    if (bolt.is_spout() || streams.empty() || streams[0].name != kDefaultStream) continue;
    if (std::ranges::none_of(bolt.outputs, reads_default)) unread.push_back(from);
  }
  add_hidden_sink(plan, unread, topology, registry, diagnostics);
}

}  // namespace storm
