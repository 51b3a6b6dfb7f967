#include "engine/plan/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/task_ids.h"

namespace storm {
namespace {

std::optional<size_t> find_spout(const Plan& plan, std::string_view id) {
  const auto found = std::ranges::find(plan.components, id, &Component::id);
  if (found == plan.components.end()) return std::nullopt;
  return found - plan.components.begin();
}

void check_waits_end(const Plan& plan, size_t spout, const Place& place, Diagnostics& diagnostics) {
  std::vector<std::string> chain = {plan.components[spout].id};
  std::optional<size_t> next = plan.components[spout].start_after;
  for (; next && chain.size() <= plan.components.size(); next = plan.components[*next].start_after) {
    chain.push_back(plan.components[*next].id);
    if (*next != spout) continue;
    diagnostics.error(place, "\"after\" forms a cycle, so none would start: " + join(chain, " after "));
    return;
  }
}

void watch_rounds(Plan& plan, size_t spout) {
  const Component& watched = plan.components[spout];
  const std::vector<bool> downstream = plan.downstream_of(spout);
  for (size_t i = spout; i < plan.components.size(); ++i) {
    if (i != spout && !downstream[i]) continue;
    for (size_t task = 0; task < watched.tasks; ++task) {
      plan.components[i].watched_sources.push_back(watched.first_source + task);
    }
  }
}

/// The spouts whose records reach a bolt as data, and the first bolt on the way that loses their origins.
struct Upstream {
  std::vector<size_t> spouts;
  const Component* holder = nullptr;
};

Upstream upstream_of(const Plan& plan, size_t bolt) {
  Upstream upstream;
  std::vector<bool> reached(bolt + 1);
  reached[bolt] = true;
  for (size_t at = bolt + 1; at-- > 0;) {
    if (!reached[at]) continue;
    const Component& component = plan.components[at];
    const bool passes = at == bolt || component.combines_for || component.passes_origins();
    if (component.is_spout()) {
      upstream.spouts.insert(upstream.spouts.begin(), at);
    } else if (!passes && upstream.holder == nullptr) {
      upstream.holder = &component;
    }
    for (const size_t input : component.inputs) {
      if (!plan.edges[input].signals) reached[plan.edges[input].from] = true;
    }
  }
  return upstream;
}

bool has_lag(const Component& component) {
  return component.window() && component.window()->lag;
}

/// Has the senders into a bolt watch the times that its windows depend on, and marks whose rounds it needs.
void plan_event_time(Plan& plan, size_t bolt, std::vector<bool>& watched) {
  Component& component = plan.components[bolt];
  const std::optional<WindowSpec>& window = component.window();
  if (!window || !window->time) return;
  // What is committed depends on the windows that are open.
  const auto commits = [](const Component& spout) { return spout.traits().commits(); };
  if (!window->lag && window->length && std::ranges::none_of(plan.components, commits)) return;
  for (const size_t input : component.inputs) {
    Edge& edge = plan.edges[input];
    if (!edge.signals && !plan.components[edge.from].combines_for)
      edge.time_field = window->time->positions[edge.input];
  }
  if (!window->lag) return;
  for (const size_t index : upstream_of(plan, bolt).spouts) {
    Component& spout = plan.components[index];
    watched[index] = spout.closes_windows = true;
    for (size_t task = 0; task < spout.tasks; ++task)
      component.timing_sources.push_back(spout.first_source + task);
    if (window->idle)
      spout.idle_periods.insert(std::ranges::lower_bound(spout.idle_periods, *window->idle), *window->idle);
  }
}

void follow_tracking(Plan& plan) {
  for (Component& bolt : plan.components) {
    if (bolt.is_spout()) continue;
    bolt.all_tracked = true;
    for (const size_t input : bolt.inputs) {
      const Component& sender = plan.components[plan.edges[input].from];
      bolt.any_tracked = bolt.any_tracked || sender.emits_tracked();
      bolt.all_tracked = bolt.all_tracked && sender.emits_tracked() && sender.all_tracked;
    }
  }
}

void plan_origins(Plan& plan) {
  std::vector<bool> asks(plan.components.size());
  for (size_t i = plan.components.size(); i-- > 0;) {
    Component& component = plan.components[i];
    component.carries_origins.resize(component.streams().size(), component.emits_tracked());
    asks[i] = component.traits().rejects || component.traits().acks_itself() || has_lag(component);
    for (const size_t output : component.outputs) {
      const Edge& edge = plan.edges[output];
      if (!asks[edge.to] && !edge.grouping.is_script()) continue;
      component.carries_origins[edge.stream] = true;
      asks[i] = asks[i] || component.passes_origins();
    }
  }
}

}  // namespace

void plan_starts(Plan& plan, const Topology& topology, Diagnostics& diagnostics) {
  std::vector<std::string> spouts;
  for (const ComponentDef& def : topology.components) {
    if (def.is_spout) spouts.push_back(def.id.text);
  }
  for (const ComponentDef& def : topology.components) {
    const Node* after = def.options.find("after");
    const std::optional<size_t> spout = find_spout(plan, def.id.text);
    if (!def.is_spout || !spout || after == nullptr || !after->is_scalar()) continue;
    if (std::ranges::find(spouts, after->text) != spouts.end()) {
      plan.components[*spout].start_after = find_spout(plan, after->text);
      check_waits_end(plan, *spout, after->place, diagnostics);
    } else if (const auto delay = parse_duration(after->text)) {
      plan.components[*spout].start_delay = *delay;
    } else {
      NodeReader(diagnostics)
          .expected(*after, "\"after\"", "a duration such as 5s or the id of a spout",
                    suggest(after->text, spouts));
    }
  }
}

void check_lags(const Plan& plan, Diagnostics& diagnostics) {
  for (size_t bolt = 0; bolt < plan.components.size(); ++bolt) {
    const Component& component = plan.components[bolt];
    const Component* holder =
        has_lag(component) && !component.hidden ? upstream_of(plan, bolt).holder : nullptr;
    if (holder == nullptr) continue;
    diagnostics.error(component.window()->place,
                      fmt::format("\"lag\" cannot come after the {} {}, whose rows stem from no one record",
                                  holder->spec->name, quote(holder->id)),
                      "without it, windows close when the input ends");
  }
}

void plan_sources(Plan& plan) {
  std::vector<bool> watched(plan.components.size());
  for (Component& component : plan.components) {
    if (!component.is_spout()) continue;
    component.first_source = plan.sources;
    plan.sources += component.tasks;
    if (component.start_after) watched[*component.start_after] = true;
  }
  for (size_t bolt = 0; bolt < watched.size(); ++bolt) plan_event_time(plan, bolt, watched);
  for (size_t spout = 0; spout < watched.size(); ++spout) {
    if (watched[spout]) watch_rounds(plan, spout);
  }
  follow_tracking(plan);
  plan_origins(plan);
  number_tasks(plan);
}

void plan_tracking(Component& spout, const Options& options, const Config& config, Diagnostics& diagnostics) {
  const bool asked =
      (options.has("reliable") && options.flag("reliable")) || config.max_spout_pending != SIZE_MAX;
  spout.any_tracked = spout.all_tracked = asked || spout.traits().acks_itself();
  if (!spout.traits().acks_itself()) {
    spout.most_replays = static_cast<size_t>(options.integer("max-replays"));
    spout.as_spout.traits.rejects = spout.traits().rejects || asked;
  } else if (options.has("reliable")) {
    diagnostics.warn(options.place("reliable"),
                     fmt::format("a {} decides for itself which tuples are tracked", spout.spec->name));
  }
}

}  // namespace storm
