#include "engine/plan/edges.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/assembly.h"
#include "engine/plan/groupings.h"

namespace storm {
namespace {

/// Where the fields of a key are in the rows of an input. A combiner's rows have a layout of their own.
std::vector<size_t> key_positions(const Keying& keying, size_t input, const Schema* partial) {
  return collect(keying.key, [&](const FieldRef& field) {
    return partial != nullptr ? partial->find(field.name).value_or(0) : field.positions[input];
  });
}

/// Makes a grouping hash the parts of a key as their receiver compares them.
void route_as_compared(GroupingPlan& grouping, const std::vector<size_t>& key, const Keying& keying) {
  for (const size_t field : grouping.fields) {
    const auto part = static_cast<size_t>(std::ranges::find(key, field) - key.begin());
    grouping.key_forms.push_back(part < keying.forms.size() ? keying.forms[part] : nullptr);
  }
}

/// Where the topology leaves the tasks to the plan, and only the stats could show which one a row goes to.
bool can_pair(const Plan& plan, const Component& sender, const Component& receiver) {
  const auto is_plain_step = [](const Component& bolt) {
    const Traits& traits = bolt.traits();
    return bolt.is_auto && bolt.as_bolt.emits == Emits::PerRow && traits.keeps == Keeps::Nothing &&
           traits.timing == Timing::Computes && traits.depends_on == DependsOn::Nothing &&
           bolt.cost == Duration();
  };
  const auto is_shuffled = [&](size_t input) {
    return plan.edges[input].grouping.type == GroupingType::Shuffle;
  };
  return is_plain_step(sender) && is_plain_step(receiver) && sender.tasks == receiver.tasks &&
         std::ranges::all_of(sender.inputs, is_shuffled);
}

/// The combiners that send a part of a bolt's stream: the bad or late tuples that they find for it.
std::vector<size_t> combiners_sending(const Plan& plan, size_t bolt, const StreamSpec& stream) {
  std::vector<size_t> combiners;
  if (stream.has_results()) return combiners;
  for (const size_t input : plan.components[bolt].inputs) {
    if (plan.is_combined(plan.edges[input])) combiners.push_back(plan.edges[input].from);
  }
  return combiners;
}

}  // namespace

std::optional<ResolvedStream> EdgePlanner::resolve(const StreamDef& def, const OperatorSpec* receiver,
                                                   size_t tasks) const {
  const std::optional<GroupingType> grouping = check_grouping(def.grouping, registry_, diagnostics_);
  const auto sender = senders_.find(def.from.text);
  if (sender == senders_.end()) return std::nullopt;
  const size_t from = sender->second;
  const std::vector<StreamSpec>& streams = plan_.components[from].streams();
  const std::string name = stream_name(def);
  const auto stream = std::ranges::find(streams, name, &StreamSpec::name);
  if (stream == streams.end()) {
    diagnostics_.error(def.grouping.stream.value_or(def.from).place,
                       fmt::format("{} has no stream {}", quote(def.from.text), quote(name)),
                       streams.empty() ? "it is a sink, which emits nothing"
                                       : "set the grouping's streamId; " +
                                             suggest(name, collect(streams, &StreamSpec::name)));
    return std::nullopt;
  }
  if (name == kErrorsStream) {
    // A bad record that is kept is kept whole.
    for (const size_t input : plan_.components[from].inputs)
      plan_.stream_of(plan_.feed_of(plan_.edges[input])).schema.demand_whole();
  }
  Input input{.from = def.from.text,
              .stream = name,
              .schema = stream->schema,
              .place = def.place,
              .combined = def.combine.has_value(),
              .signals = receiver != nullptr && receiver->takes_signals && name == kSignalsStream};
  if (def.combine && !combiners_sending(plan_, from, *stream).empty()) {
    input.combined = false;
    diagnostics_.note(*def.combine,
                      fmt::format("this stream is not combined, since the combiners of {} send a part of it",
                                  quote(def.from.text)));
  }
  return ResolvedStream{&def, grouping, from, static_cast<size_t>(stream - streams.begin()), std::move(input),
                        tasks};
}

std::optional<std::vector<ResolvedStream>> EdgePlanner::resolve_inputs(const Vertex& vertex,
                                                                       const OperatorSpec* receiver) const {
  std::vector<ResolvedStream> inputs;
  for (const StreamDef* def : vertex.inputs) {
    std::optional<ResolvedStream> stream = resolve(*def, receiver, vertex.def->tasks);
    if (!stream) continue;
    for (const ResolvedStream& other : inputs) {
      if (other.from != stream->from || other.stream != stream->stream) continue;
      diagnostics_.error(
          def->place, fmt::format("this stream repeats the one on line {}, so every tuple would arrive twice",
                                  other.def->place.line()));
    }
    inputs.push_back(std::move(*stream));
  }
  if (!vertex.sound || inputs.size() < vertex.inputs.size()) return std::nullopt;
  if (!inputs.empty() && std::ranges::all_of(inputs, &Input::signals, &ResolvedStream::input)) {
    diagnostics_.error(vertex.def->id.place,
                       fmt::format("the bolt {} has no input but signals", quote(vertex.def->id.text)));
    return std::nullopt;
  }
  return inputs;
}

std::vector<Edge> EdgePlanner::plan_edges(std::span<const ResolvedStream> inputs, const Component& receiver) {
  std::vector<Edge> edges;
  for (size_t number = 0; number < inputs.size(); ++number) {
    Edge edge = plan_edge(inputs[number], number, receiver);
    edges.push_back(edge);
    const StreamSpec& stream = plan_.stream_of(edge);
    for (const size_t combiner : combiners_sending(plan_, edge.from, stream)) {
      const std::vector<StreamSpec>& streams = plan_.components[combiner].streams();
      edge.from = combiner;
      edge.stream =
          static_cast<size_t>(std::ranges::find(streams, stream.name, &StreamSpec::name) - streams.begin());
      edges.push_back(edge);
    }
  }
  return edges;
}

void EdgePlanner::check_named_fields(std::span<const ResolvedStream> inputs) const {
  for (const ResolvedStream& stream : inputs) {
    if (stream.def->grouping.args || stream.def->grouping.java) route(stream, stream.input, std::nullopt);
  }
}

Edge EdgePlanner::plan_edge(const ResolvedStream& stream, size_t number, const Component& receiver) {
  const BoltPlan& bolt = receiver.as_bolt;
  Edge edge{.from = stream.from,
            .stream = stream.stream,
            .input = number,
            .signals = stream.input.signals,
            .label = stream.def->label,
            .place = stream.def->grouping.place};
  Input input = stream.input;
  const Schema* partial = nullptr;
  if (input.combined && can_combine(stream, receiver) && bolt.combiner) {
    partial = &bolt.combiner->partial;
    input.schema = *partial;
    input.from += ", once combined,";
    edge.from = add_combiner(plan_, edge, receiver, *bolt.combiner);
    edge.stream = 0;
  }
  if (bolt.keying && !input.signals) {
    edge.key = key_positions(*bolt.keying, number, partial);
    edge.grouping = route(stream, input, edge.key);
    route_as_compared(edge.grouping, edge.key, *bolt.keying);
  } else {
    edge.grouping = route(stream, input, std::nullopt);
  }
  edge.is_paired = !stream.grouping && edge.grouping.type == GroupingType::Shuffle &&
                   can_pair(plan_, plan_.components[edge.from], receiver);
  return edge;
}

GroupingPlan EdgePlanner::route(const ResolvedStream& stream, const Input& input,
                                std::optional<std::vector<size_t>> key) const {
  const bool direct = plan_.components[stream.from].streams()[stream.stream].direct;
  return plan_grouping(stream.def->grouping, stream.grouping,
                       {input, direct, std::move(key), stream.receiving_tasks}, registry_, diagnostics_);
}

bool EdgePlanner::can_combine(const ResolvedStream& stream, const Component& receiver) const {
  std::string obstacle = receiver.as_bolt.combine_obstacle;
  if (obstacle.empty() && !receiver.as_bolt.combiner)
    obstacle = "a " + receiver.spec->name + " keeps no totals";
  if (stream.grouping == GroupingType::Direct)
    obstacle = "the tuples of a direct stream name their receivers";
  if (obstacle.empty()) return true;
  diagnostics_.error(stream.def->combine.value_or(stream.def->place),
                     fmt::format("cannot combine into {}: {}", quote(receiver.id), obstacle));
  return false;
}

}  // namespace storm
