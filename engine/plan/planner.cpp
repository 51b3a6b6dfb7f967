#include "engine/plan/planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/base/text.h"
#include "engine/plan/assembly.h"
#include "engine/plan/demands.h"
#include "engine/plan/graph.h"
#include "engine/plan/groupings.h"
#include "engine/plan/java_classes.h"
#include "engine/plan/lint.h"
#include "engine/plan/placement.h"
#include "engine/plan/sources.h"

namespace storm {
namespace {

/// A stream into the component being planned, as written and as resolved.
struct Inlet {
  const StreamDef* def;
  std::optional<GroupingType> grouping;
  size_t from;
  size_t stream;
  Input input;
  size_t receiving_tasks = 1;
};

/// Makes a grouping hash the parts of a key as their receiver compares them.
void route_as_compared(GroupingPlan& grouping, const std::vector<size_t>& key, const Keying& keying) {
  for (const size_t field : grouping.fields) {
    const auto part = static_cast<size_t>(std::ranges::find(key, field) - key.begin());
    grouping.key_forms.push_back(part < keying.forms.size() ? keying.forms[part] : nullptr);
  }
}

/// Options may have changed the stream, and then the operator's own names stay.
void rename_fields(std::vector<StreamSpec>& streams, const std::vector<std::string>& names) {
  if (streams.empty() || streams.front().schema.size() != names.size()) return;
  for (size_t i = 0; i < names.size(); ++i) streams.front().schema.fields[i].name = names[i];
}

bool has_doubtful_field(const Component& component, const Planning& planning) {
  return std::ranges::any_of(component.streams(), [&](const StreamSpec& stream) {
    return std::ranges::any_of(stream.schema.fields,
                               [&](const Field& field) { return planning.is_in_doubt(field); });
  });
}

/// Plans the components in order, since each needs the fields of those before it. One that cannot be
/// planned is left out, and so is all behind it, though what can be checked there alone still is.
class Planner {
 public:
  Planner(const Topology& topology, const Registry& registry, Demands& demands, Diagnostics& diagnostics)
      : topology_(topology), registry_(registry), demands_(demands), diagnostics_(diagnostics) {
    plan_.name = topology.name;
    plan_.config = topology.config;
    plan_.dry_run = topology.dry_run;
  }

  std::optional<Plan> plan() {
    // It has been reported, and its components are not there.
    if (topology_.java_source) return std::nullopt;
    if (std::ranges::none_of(topology_.components, &ComponentDef::is_spout)) {
      diagnostics_.error(topology_.place, "a topology needs at least one spout");
    }
    if (!check_size(topology_, diagnostics_)) return std::nullopt;
    for (const Vertex& vertex : order_components(topology_, diagnostics_)) plan_component(vertex);
    plan_starts(plan_, topology_, diagnostics_);

    if (diagnostics_.has_errors()) return std::nullopt;
    place_executors(plan_);
    add_default_sink(plan_, topology_, registry_, diagnostics_);
    lint(plan_, diagnostics_);
    if (diagnostics_.has_errors()) return std::nullopt;
    plan_sources(plan_);
    return std::move(plan_);
  }

 private:
  const OperatorSpec* find_operator(const ComponentDef& def) {
    if (def.loaded) return def.loaded.get();
    if (def.type.is_null()) return nullptr;
    const OperatorSpec* spec = registry_.find_operator(def.type.text);
    const auto fits = [&](const OperatorSpec& other) {
      return (other.role() == Role::Spout) == def.is_spout;
    };
    if (spec != nullptr && fits(*spec)) return spec;
    if (spec != nullptr) {
      const std::string_view role = def.is_spout ? "bolt" : "spout";
      diagnostics_.error(def.type.place,
                         fmt::format("{0} is a {1}; list it under \"{1}s\"", spec->name, role));
      return nullptr;
    }
    if (std::ranges::count(registry_.java_classes(), def.type.text, &JavaClass::name) > 0) {
      diagnostics_.error(def.type.place, R"(this is a Java class, so its key is "className", not "type")");
      return nullptr;
    }
    std::vector<std::string> names;
    for (const OperatorSpec& other : registry_.operators()) {
      if (fits(other)) names.push_back(other.name);
    }
    diagnostics_.error(def.type.place, fmt::format("unknown type {}", quote(def.type.text)),
                       suggest(def.type.text, names));
    return nullptr;
  }

  std::optional<Inlet> resolve(const StreamDef& def, const OperatorSpec* receiver) {
    const std::optional<GroupingType> grouping = check_grouping(def.grouping, registry_, diagnostics_);
    const auto sender = planned_.find(def.from.text);
    if (sender == planned_.end()) return std::nullopt;
    const std::vector<StreamSpec>& streams = plan_.components[sender->second].streams();
    const Node name = def.grouping.stream.value_or(Node::scalar(std::string(kDefaultStream), def.from.place));
    const auto stream = std::ranges::find(streams, name.text, &StreamSpec::name);
    if (stream == streams.end()) {
      diagnostics_.error(
          name.place, fmt::format("{} has no stream {}", quote(def.from.text), quote(name.text)),
          streams.empty()
              ? "it is a sink, which emits nothing"
              : "set the grouping's streamId; " + suggest(name.text, collect(streams, &StreamSpec::name)));
      return std::nullopt;
    }
    // A bad record that is kept is kept whole.
    for (const size_t input : plan_.components[sender->second].inputs) {
      if (name.text == kErrorsStream)
        plan_.stream_of(plan_.feed_of(plan_.edges[input])).schema.demand_whole();
    }
    return Inlet{
        &def, grouping, sender->second, static_cast<size_t>(stream - streams.begin()),
        Input{.from = def.from.text,
              .stream = name.text,
              .schema = stream->schema,
              .place = def.place,
              .combined = def.combine.has_value(),
              .signals = receiver != nullptr && receiver->takes_signals && name.text == kSignalsStream}};
  }

  /// The inputs of a component, if all of them are known.
  std::optional<std::vector<Inlet>> resolve_inputs(const Vertex& vertex, const OperatorSpec* spec) {
    std::vector<Inlet> inlets;
    bool complete = vertex.sound;
    for (const StreamDef* def : vertex.inputs) {
      std::optional<Inlet> inlet = resolve(*def, spec);
      complete = complete && inlet;
      if (!inlet) continue;
      inlet->receiving_tasks = vertex.def->tasks;
      for (const Inlet& other : inlets) {
        if (other.from != inlet->from || other.stream != inlet->stream) continue;
        diagnostics_.error(def->place,
                           fmt::format("this stream repeats the one on line {}, so every tuple would "
                                       "arrive twice",
                                       other.def->place.line()));
      }
      inlets.push_back(std::move(*inlet));
    }
    if (!complete) return std::nullopt;
    if (!inlets.empty() &&
        std::ranges::all_of(inlets, [](const Inlet& inlet) { return inlet.input.signals; })) {
      diagnostics_.error(vertex.def->id.place,
                         fmt::format("the bolt {} has no input but signals", quote(vertex.def->id.text)));
      return std::nullopt;
    }
    return inlets;
  }

  std::vector<std::string> direct_streams_of(const ComponentDef& sender) const {
    // A grouping's mistakes are reported when its receiver is planned.
    Diagnostics ignored;
    std::vector<std::string> names;
    for (const StreamDef& def : topology_.streams) {
      if (def.from.text != sender.id.text) continue;
      if (check_grouping(def.grouping, registry_, ignored) != GroupingType::Direct) continue;
      names.emplace_back(def.grouping.stream ? def.grouping.stream->text : kDefaultStream);
    }
    return names;
  }

  void plan_component(const Vertex& vertex) {
    const ComponentDef& def = *vertex.def;
    const OperatorSpec* spec = find_operator(def);
    const std::optional<std::vector<Inlet>> inlets = resolve_inputs(vertex, spec);
    std::optional<Options> options;
    if (spec != nullptr)
      options = Options::check(def.options, spec->options, quote(def.id.text), diagnostics_);
    if (!inlets) return;
    if (!options) {
      // The fields that its groupings name can be checked all the same.
      for (const Inlet& inlet : *inlets) {
        if (inlet.def->grouping.args || inlet.def->grouping.java) route(inlet, inlet.input, std::nullopt);
      }
      return;
    }
    const Planning planning(def.id.text, *options, collect(*inlets, &Inlet::input), def.folder, diagnostics_,
                            direct_streams_of(def), topology_.dry_run, demands_.of(def.id.text));
    Component component{.id = def.id.text,
                        .spec = spec,
                        .loaded_spec = def.loaded,
                        .place = def.id.place,
                        .tasks = def.tasks,
                        .executors = split_tasks(def.tasks, def.executors),
                        .is_auto = def.is_auto,
                        .cost = def.cost,
                        .options = *options};
    plan_by_operator(component, planning);
    component.tick = tick_of(def, component);
    rename_fields(component.streams(), def.field_names);
    for (StreamSpec& stream : component.streams()) demands_.settle_roles(component.id, stream);
    if (def.is_spout) plan_tracking(component, *options, plan_.config, diagnostics_);
    const bool has_fields = check_streams(component) && !has_doubtful_field(component, planning);

    std::vector<Edge> edges;
    for (size_t i = 0; i < inlets->size(); ++i) {
      edges.push_back(plan_edge((*inlets)[i], i, component));
      add_asides_of_combiners(plan_, edges);
      if ((*inlets)[i].input.stream == kLateStream && (*inlets)[i].input.combined)
        check_not_combined((*inlets)[i]);
    }
    const size_t index = add_component(plan_, std::move(component), std::move(edges));
    if (has_fields) planned_[def.id.text] = index;
  }

  std::optional<Duration> tick_of(const ComponentDef& def, const Component& component) {
    const Duration period = def.tick.value_or(std::chrono::seconds(topology_.config.tick_seconds));
    if (def.tick && !component.as_bolt.takes_ticks) {
      diagnostics_.warn(def.written.find("tick")->place,
                        fmt::format("this {} takes no ticks", component.spec->name));
    } else if (def.tick && period < std::chrono::milliseconds(1)) {
      diagnostics_.error(def.written.find("tick")->place, "\"tick\" must be at least 1ms");
    }
    return component.as_bolt.takes_ticks && period > Duration() ? std::optional(period) : std::nullopt;
  }

  /// Completes the streams that a component declares, and says whether others can read them.
  bool check_streams(Component& component) {
    std::vector<StreamSpec>& streams = component.streams();
    if (component.traits().rejects) streams.push_back(errors_stream());
    const std::string id = quote(component.id);
    for (const StreamSpec& stream : streams) {
      if (const auto name = stream.schema.repeated_name()) {
        diagnostics_.error(component.place,
                           fmt::format("{} would emit two fields named {}", id, quote(*name)));
      }
      if (stream.name.starts_with("__") ||
          &*std::ranges::find(streams, stream.name, &StreamSpec::name) != &stream) {
        diagnostics_.error(component.place,
                           fmt::format("{} cannot name a stream {}: that is taken", id, quote(stream.name)));
      }
      if (stream.schema.size() > 0) continue;
      if (!diagnostics_.has_errors()) diagnostics_.error(component.place, id + " would emit no fields");
      return false;
    }
    return true;
  }

  GroupingPlan route(const Inlet& inlet, const Input& input, std::optional<std::vector<size_t>> key) {
    const bool direct = plan_.components[inlet.from].streams()[inlet.stream].direct;
    return plan_grouping(inlet.def->grouping, inlet.grouping,
                         {input, direct, std::move(key), inlet.receiving_tasks}, registry_, diagnostics_);
  }

  Edge plan_edge(const Inlet& inlet, size_t number, const Component& receiver) {
    const BoltPlan& bolt = receiver.as_bolt;
    Edge edge{.from = inlet.from,
              .stream = inlet.stream,
              .input = number,
              .signals = inlet.input.signals,
              .label = inlet.def->label,
              .place = inlet.def->grouping.place};
    Input input = inlet.input;
    const bool combined = inlet.def->combine && can_combine(inlet, *inlet.def->combine, receiver);
    if (combined && bolt.combiner) {
      input.schema = bolt.combiner->partial;
      input.from += ", once combined,";
      edge.from = add_combiner(plan_, edge, receiver, *bolt.combiner);
      edge.stream = 0;
    }
    std::optional<std::vector<size_t>> key;
    if (bolt.keying && !input.signals) {
      key.emplace();
      for (const FieldRef& field : bolt.keying->key) {
        key->push_back(combined ? input.schema.find(field.name).value_or(0) : field.positions[number]);
      }
    }
    edge.grouping = route(inlet, input, key);
    if (key) route_as_compared(edge.grouping, *key, *bolt.keying);
    edge.is_paired = !inlet.grouping && edge.grouping.type == GroupingType::Shuffle &&
                     can_pair(plan_.components[edge.from], receiver);
    return edge;
  }

  /// Where the topology leaves the tasks to the plan, and only the stats could show which one a row goes to.
  bool can_pair(const Component& sender, const Component& receiver) const {
    const auto is_plain_step = [](const Component& bolt) {
      const Traits& traits = bolt.traits();
      return bolt.is_auto && bolt.as_bolt.emits == Emits::PerRow && traits.keeps == Keeps::Nothing &&
             traits.timing == Timing::Computes && traits.depends_on == DependsOn::Nothing &&
             bolt.cost == Duration();
    };
    const auto is_shuffled = [&](size_t input) {
      return plan_.edges[input].grouping.type == GroupingType::Shuffle;
    };
    return is_plain_step(sender) && is_plain_step(receiver) && sender.tasks == receiver.tasks &&
           std::ranges::all_of(sender.inputs, is_shuffled);
  }

  bool can_combine(const Inlet& inlet, const Place& place, const Component& receiver) {
    std::string obstacle = receiver.as_bolt.combine_obstacle;
    if (obstacle.empty() && !receiver.as_bolt.combiner)
      obstacle = "a " + receiver.spec->name + " keeps no totals";
    if (inlet.grouping == GroupingType::Direct)
      obstacle = "the tuples of a direct stream name their receivers";
    if (obstacle.empty()) return true;
    diagnostics_.error(place, fmt::format("cannot combine into {}: {}", quote(receiver.id), obstacle));
    return false;
  }

  void check_not_combined(const Inlet& late) {
    const Component& windowed = plan_.components[late.from];
    const auto is_combined = [&](size_t input) {
      return plan_.components[plan_.edges[input].from].combines_for.has_value();
    };
    if (std::ranges::none_of(windowed.inputs, is_combined)) return;
    diagnostics_.error(late.def->place,
                       fmt::format("the late tuples of {} cannot be combined, since its combiners send them",
                                   quote(windowed.id)),
                       R"(leave out "combine" on this stream)");
  }

  const Topology& topology_;
  const Registry& registry_;
  Demands& demands_;
  Diagnostics& diagnostics_;
  Plan plan_;
  /// The components whose streams can be read, by id.
  std::map<std::string, size_t> planned_;
};

}  // namespace

std::optional<Plan> make_plan(const Topology& topology, const Registry& registry, Diagnostics& diagnostics) {
  const Topology translated = with_operators_for_classes(topology, registry, diagnostics);
  // An open stream gets the fields that are named behind it, so each pass sees further than the last.
  Demands demands;
  const Diagnostics earlier = diagnostics;
  std::optional<Plan> plan;
  size_t known = 0;
  do {
    known = demands.size();
    diagnostics = earlier;
    plan = Planner(translated, registry, demands, diagnostics).plan();
  } while (demands.size() > known);
  if (!plan || !demands.close_unneeded_records()) return plan;
  // This fails where a stream that has been closed is merged with one that has not.
  Diagnostics said_before;
  std::optional<Plan> leaner = Planner(translated, registry, demands, said_before).plan();
  return leaner ? std::move(leaner) : std::move(plan);
}

}  // namespace storm
