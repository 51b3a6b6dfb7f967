#include "engine/plan/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/data/text.h"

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

void plan_origins(Plan& plan) {
  std::vector<bool> asks(plan.components.size());
  for (size_t i = plan.components.size(); i-- > 0;) {
    Component& component = plan.components[i];
    component.carries_origins.resize(component.blueprint.streams.size());
    asks[i] = component.blueprint.rejects;
    for (const size_t output : component.outputs) {
      const Edge& edge = plan.edges[output];
      if (!asks[edge.to] && !edge.grouping.is_script()) continue;
      component.carries_origins[edge.stream] = true;
      asks[i] = asks[i] || component.blueprint.passes_origins;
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

void plan_sources(Plan& plan) {
  std::vector<bool> watched(plan.components.size());
  for (Component& component : plan.components) {
    if (!component.is_spout()) continue;
    component.first_source = plan.sources;
    plan.sources += component.tasks;
    if (component.start_after) watched[*component.start_after] = true;
  }
  for (size_t spout = 0; spout < watched.size(); ++spout) {
    if (watched[spout]) watch_rounds(plan, spout);
  }
  plan_origins(plan);
}

}  // namespace storm
