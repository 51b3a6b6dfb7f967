#include "engine/plan/sources.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/event_time.h"
#include "engine/plan/task_ids.h"

namespace storm {
namespace {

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
    component.carries_origins.resize(component.streams().size(),
                                     component.emits_tracked() || component.keeps_time_for);
    asks[i] =
        component.traits().rejects || component.traits().acks_itself() || !component.ordered_sources.empty();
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
    const std::optional<size_t> spout = plan.position_of(def.id.text);
    if (!def.is_spout || !spout || after == nullptr || !after->is_scalar()) continue;
    if (std::ranges::find(spouts, after->text) != spouts.end()) {
      plan.components[*spout].start_after = plan.position_of(after->text);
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
  plan_event_time(plan);
  follow_tracking(plan);
  plan_origins(plan);
  number_tasks(plan);
}

void plan_tracking(Component& spout, const Config& config, Diagnostics& diagnostics) {
  const Options& options = spout.options;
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
