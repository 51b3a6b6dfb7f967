#include "engine/runtime/early_ends.h"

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

/// Whether it is a join that would have to put all the rows of its first side aside.
bool streams_past_table(const Plan& plan, const Component& bolt, const std::vector<bool>& finished,
                        const std::vector<bool>& live) {
  const std::optional<Keying>& keying = bolt.blueprint.keying;
  if (!keying || keying->result != Keying::Result::Join || keying->whole_keys) return false;
  const auto is_fed = [&](const Keying::Side& side, const std::vector<bool>& senders) {
    return std::ranges::any_of(bolt.inputs, [&](size_t edge) {
      return plan.edges[edge].input == side.input && senders[plan.edges[edge].from];
    });
  };
  const auto is_loaded = [&](const Keying::Side& side) {
    return is_fed(side, finished) && !is_fed(side, live);
  };
  return is_fed(keying->sides.front(), live) &&
         std::any_of(keying->sides.begin() + 1, keying->sides.end(), is_loaded);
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
    const Blueprint& blueprint = component.blueprint;
    if (reading[index]) {
      others_may_last = others_may_last || !blueprint.paths || blueprint.external;
      is_awaited = is_awaited || component.start_after == spout;
    } else if (finished[index] && !component.is_spout() && !component.host) {
      if (streams_past_table(plan, component, finished, live)) return true;
      due[index] = !live[index] && blueprint.keeps != Keeps::Nothing;
    }
  }
  const std::vector<bool> served = with_downstream(plan, due);
  for (size_t index = 0; index < live.size(); ++index) {
    if (served[index] && (others_may_last || (is_awaited && live[index]))) return true;
  }
  return false;
}

}  // namespace storm
