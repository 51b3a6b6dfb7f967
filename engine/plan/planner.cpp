#include "engine/plan/planner.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/assembly.h"
#include "engine/plan/demands.h"
#include "engine/plan/edges.h"
#include "engine/plan/graph.h"
#include "engine/plan/groupings.h"
#include "engine/plan/java_classes.h"
#include "engine/plan/lint.h"
#include "engine/plan/placement.h"
#include "engine/plan/sources.h"

namespace storm {
namespace {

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

  std::vector<std::string> direct_streams_of(const ComponentDef& sender) const {
    // A grouping's mistakes are reported when its receiver is planned.
    Diagnostics ignored;
    std::vector<std::string> names;
    for (const StreamDef& def : topology_.streams) {
      if (def.from.text != sender.id.text) continue;
      if (check_grouping(def.grouping, registry_, ignored) != GroupingType::Direct) continue;
      names.push_back(stream_name(def));
    }
    return names;
  }

  void plan_component(const Vertex& vertex) {
    const ComponentDef& def = *vertex.def;
    const OperatorSpec* spec = find_operator(def);
    const std::optional<std::vector<ResolvedStream>> inputs = edges_.resolve_inputs(vertex, spec);
    std::optional<Options> options;
    if (spec != nullptr)
      options = Options::check(def.options, spec->options, quote(def.id.text), diagnostics_);
    if (!inputs) return;
    if (!options) {
      edges_.check_named_fields(*inputs);
      return;
    }
    const Planning planning(def.id.text, *options, collect(*inputs, &ResolvedStream::input), def.folder,
                            diagnostics_, direct_streams_of(def), topology_.dry_run,
                            demands_.of(def.id.text));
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
    if (def.is_spout) plan_tracking(component, plan_.config, diagnostics_);
    const bool has_fields = check_streams(component) && !has_doubtful_field(component, planning);

    std::vector<Edge> edges = edges_.plan_edges(*inputs, component);
    const size_t index = add_component(plan_, std::move(component), std::move(edges));
    if (has_fields) edges_.add_sender(index);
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

  const Topology& topology_;
  const Registry& registry_;
  Demands& demands_;
  Diagnostics& diagnostics_;
  Plan plan_;
  EdgePlanner edges_{plan_, registry_, diagnostics_};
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
