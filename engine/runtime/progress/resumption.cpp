#include "engine/runtime/progress/resumption.h"

namespace storm {

std::vector<size_t> windowed_bolts_behind(const Plan& plan, size_t component) {
  const std::vector<bool> reached = plan.downstream_of(component);
  std::vector<size_t> bolts;
  for (size_t index = 0; index < reached.size(); ++index) {
    const Component& bolt = plan.components[index];
    if (reached[index] && bolt.window() && !bolt.hidden) bolts.push_back(index);
  }
  return bolts;
}

void Resumption::note_stop(size_t spout, bool behind) {
  const std::vector<bool> reached = plan_.downstream_of(spout);
  for (size_t index = 0; index < reached.size(); ++index) {
    if (!reached[index]) continue;
    Stop none = Stop::None;
    stops_[index].compare_exchange_strong(none, Stop::CaughtUp);
    if (behind) stops_[index] = Stop::Behind;
  }
}

}  // namespace storm
