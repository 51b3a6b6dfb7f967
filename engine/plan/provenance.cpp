#include "engine/plan/provenance.h"

#include <algorithm>

namespace storm {

void Provenance::add(const Provenance& other) {
  for (const auto& [source, optional] : other.sources) {
    const auto [entry, is_new] = sources.emplace(source, optional);
    entry->second = entry->second && optional;
    forked = forked || !is_new;
  }
  passed.resize(std::max(passed.size(), other.passed.size()));
  for (size_t bolt = 0; bolt < other.passed.size(); ++bolt) passed[bolt] = passed[bolt] || other.passed[bolt];
  forked = forked || other.forked;
  stamped = stamped || other.stamped;
}

Provenances::Provenances(Plan& plan) : plan_(plan), by_stream_(plan.components.size()) {
  for (size_t index = 0; index < by_stream_.size(); ++index) {
    Component& component = plan.components[index];
    component.stamps.resize(component.streams().size());
    for (const StreamSpec& stream : component.streams()) {
      const bool is_bad_or_late = (stream.name == kErrorsStream && component.traits().rejects) ||
                                  (stream.name == kLateStream && component.window());
      if (component.is_spout()) {
        by_stream_[index].push_back({.sources = {{index, false}}});
      } else {
        by_stream_[index].push_back(is_bad_or_late ? passed_through(index, true)
                                                   : of_results(index, by_stream_[index].size()));
      }
    }
    for (const size_t output : component.outputs) plan.edges[output].stamped = of(plan.edges[output]).stamped;
  }
}

Provenance Provenances::into(const Component& bolt, const std::function<bool(const Edge&)>& counts) const {
  Provenance all;
  for (const size_t input : bolt.inputs) {
    const Edge& edge = plan_.edges[input];
    if (!edge.signals && counts(edge)) all.add(of(edge));
  }
  return all;
}

Provenance Provenances::passed_through(size_t index, bool awaited_too) const {
  const Component& bolt = plan_.components[index];
  Provenance rows = into(bolt, [&](const Edge& edge) {
    return awaited_too || std::ranges::count(bolt.as_bolt.awaited.inputs, edge.input) == 0;
  });
  rows.forked = rows.forked || bolt.tasks > 1;
  rows.passed.resize(index + 1);
  rows.passed[index] = true;
  return rows;
}

/// Whether an input that it awaits may start only once the rows that it holds have gone on.
bool Provenances::may_await_itself(const Component& bolt) const {
  for (size_t index = 0; index < plan_.components.size(); ++index) {
    if (!plan_.components[index].start_after) continue;
    const std::vector<bool> reached = plan_.downstream_of(index);
    for (const size_t input : bolt.inputs) {
      const Edge& edge = plan_.edges[input];
      if ((edge.from == index || reached[edge.from]) &&
          std::ranges::count(bolt.as_bolt.awaited.inputs, edge.input) > 0)
        return true;
    }
  }
  return false;
}

Provenance Provenances::of_results(size_t index, size_t stream) {
  Component& bolt = plan_.components[index];
  const std::optional<WindowSpec>& window = bolt.window();
  if (bolt.combines_for && window && window->time) return passed_through(index, true);

  Provenance rows{.stamped = true};
  if (bolt.streams()[stream].schema.windowed && (window || bolt.as_bolt.emits != Emits::PerRow)) {
    bolt.stamps[stream] = Stamp::WindowEnd;
  } else if (bolt.as_bolt.emits == Emits::Buffered) {
    rows = {.sources = {{index, false}}};
  } else if (!window && bolt.passes_origins() && !may_await_itself(bolt)) {
    rows = passed_through(index, false);
  } else if (!window) {
    bolt.stamps[stream] = Stamp::Timeless;
    bolt.is_timeless = true;
  }
  if (!bolt.as_bolt.emits_unprompted) return rows;
  // There is no telling which of its rows it emits when.
  rows.sources[index] = true;
  for (auto& [source, optional] : rows.sources) optional = true;
  return rows;
}

}  // namespace storm
