#include "engine/runtime/schedule/early_ends.h"

#include <algorithm>

namespace storm {
namespace {

/// By component: whether it is one of these, or gets tuples that stem from one.
std::vector<bool> with_downstream(const Plan& plan, std::vector<bool> reached) {
  for (size_t index = 0; index < reached.size(); ++index) {
    for (const size_t input : plan.components[index].inputs)
      reached[index] = reached[index] || reached[plan.edges[input].from];
  }
  return reached;
}

/// Whether rows that still come would pile up in it, for want of the end of an input that it awaits.
bool waits_with_rows(const Plan& plan, const Component& bolt, const std::vector<bool>& finished,
                     const std::vector<bool>& live) {
  bool awaits_finished = false;
  bool gets_rows = false;
  for (const size_t input : bolt.inputs) {
    const Edge& edge = plan.edges[input];
    const bool is_awaited = std::ranges::count(bolt.as_bolt.awaited.inputs, edge.input) > 0;
    awaits_finished = awaits_finished || (is_awaited && finished[edge.from] && !live[edge.from]);
    gets_rows = gets_rows || (!is_awaited && !edge.signals && live[edge.from]);
  }
  return awaits_finished && gets_rows;
}

}  // namespace

bool must_end_early(const Plan& plan, size_t spout, const std::vector<bool>& reading) {
  const std::vector<bool> live = with_downstream(plan, reading);
  std::vector<bool> finished = plan.downstream_of(spout);
  finished[spout] = true;
  // The bolts that may hold results for an end which only this spout delays.
  std::vector<bool> due(live.size());
  bool others_may_last = false;
  bool is_awaited = false;
  for (size_t index = 0; index < live.size(); ++index) {
    const Component& component = plan.components[index];
    if (reading[index]) {
      others_may_last = others_may_last || component.as_spout.lifetime != Lifetime::Files;
      is_awaited = is_awaited || component.start_after == spout;
    } else if (finished[index] && !component.is_spout() && !component.combines_for) {
      if (waits_with_rows(plan, component, finished, live)) return true;
      due[index] = !live[index] && component.traits().keeps != Keeps::Nothing;
    }
  }
  const std::vector<bool> served = with_downstream(plan, due);
  for (size_t index = 0; index < live.size(); ++index) {
    if (served[index] && (others_may_last || (is_awaited && live[index]))) return true;
  }
  return false;
}

}  // namespace storm
