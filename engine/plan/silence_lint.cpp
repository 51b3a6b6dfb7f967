#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/plan/lint.h"

namespace storm {
namespace {

void check_read(const Plan& plan, const Component& component, Diagnostics& diagnostics) {
  if (component.is_spout()) {
    if (component.outputs.empty())
      diagnostics.warn(component.place, fmt::format("no stream reads the spout {}", quote(component.id)));
    return;
  }
  const auto reads_results = [&](size_t edge) { return plan.stream_of(plan.edges[edge]).has_results(); };
  if (std::ranges::none_of(component.streams(), &StreamSpec::has_results) ||
      std::ranges::any_of(component.outputs, reads_results))
    return;
  diagnostics.warn(component.place,
                   fmt::format("no stream reads the rows of {}, so they are lost", quote(component.id)),
                   "add a stream from it to a printer, or to a discard if that is meant");
}

/// Whether its rows have neither the event time of their source nor one of their own.
bool loses_time(const Component& bolt) {
  return !bolt.is_spout() && !bolt.window() && bolt.as_bolt.emits == Emits::Gathered &&
         !bolt.streams().empty() && !bolt.streams().front().schema.windowed;
}

void check_waits(const Plan& plan, Diagnostics& diagnostics) {
  // By component: an endless spout whose rows it emits for.
  std::vector<const Component*> endless(plan.components.size());
  // And a bolt on their way that loses their event time.
  std::vector<const Component*> timeless(plan.components.size());
  for (size_t at = 0; at < plan.components.size(); ++at) {
    const Component& component = plan.components[at];
    const AwaitedInputs& awaited = component.as_bolt.awaited;
    if (component.as_spout.lifetime == Lifetime::Endless) endless[at] = &component;
    for (const size_t input : component.inputs) {
      const Edge& edge = plan.edges[input];
      const Component* spout = endless[edge.from];
      if (spout == nullptr) continue;
      // Endless signals keep a bolt from ending as much as endless rows do.
      const bool waits =
          edge.signals ? !awaited.inputs.empty() : std::ranges::count(awaited.inputs, edge.input) > 0;
      endless[at] = waits ? nullptr : spout;
      const Component* loser = edge.signals ? nullptr : timeless[edge.from];
      if (loser != nullptr && !component.hidden && component.window() && component.window()->lag) {
        diagnostics.warn(component.window()->place,
                         fmt::format("the rows of {} have no event time, so \"lag\" closes nothing before {} "
                                     "ends, which it never does",
                                     quote(loser->id), quote(spout->id)),
                         R"(give a stream-join "time" and "lag", and a hash-join an inner or left join)");
        endless[at] = nullptr;
        break;
      }
      if (loser != nullptr || loses_time(component)) timeless[at] = loser != nullptr ? loser : &component;
      if (!waits) continue;
      diagnostics.warn(component.place,
                       fmt::format("{} emits nothing until its input ends, but {} never ends",
                                   quote(component.id), quote(spout->id)),
                       awaited.remedy);
      break;
    }
  }
}

}  // namespace

void lint_silence(const Plan& plan, Diagnostics& diagnostics) {
  for (const Component& component : plan.components) {
    if (!component.hidden) check_read(plan, component, diagnostics);
  }
  check_waits(plan, diagnostics);
}

}  // namespace storm
