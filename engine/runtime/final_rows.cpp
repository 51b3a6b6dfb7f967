#include "engine/runtime/final_rows.h"

#include "engine/plan/assembly.h"
#include "engine/runtime/checkpoint/terms.h"

namespace storm {
namespace {

class SpentSpout final : public Spout {
  Coroutine run(Source& /*source*/, Output& /*out*/) override { return {}; }
};

}  // namespace

void make_inert(Component& component) {
  component.as_spout.make = [](Context& /*context*/) { return std::make_unique<SpentSpout>(); };
  component.as_spout.traits = component.as_bolt.traits = {};
  component.start_delay = {};
  component.as_bolt.make = make_dropper;
  component.destination = {Destination::Kind::Nowhere};
}

void keep_only_final_rows(size_t component, Plan& plan, Checkpoint& checkpoint, const Topology& topology,
                          const Registry& registry) {
  for (size_t index = 0; index < plan.components.size(); ++index) {
    Component& other = plan.components[index];
    const bool takes_part =
        index == component || other.keeps_time_for || plan.downstream_of(index)[component];
    if (takes_part && !other.is_spout()) continue;
    // A spout stays in it, so that it does not pass for a new one.
    if (const std::optional<std::string> id = saved_id(plan, other); id && !other.is_spout())
      checkpoint.components.erase(*id);
    make_inert(other);
  }
  if (plan.components[component].is_sink()) return;
  Diagnostics diagnostics;
  add_hidden_sink(plan, {&component, 1}, topology, registry, diagnostics);
}

}  // namespace storm
