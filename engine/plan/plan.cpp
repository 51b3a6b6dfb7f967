#include "engine/plan/plan.h"

#include <algorithm>

namespace storm {

const ExecutorPlan& Component::executor_of(size_t task) const {
  return *std::prev(std::ranges::upper_bound(executors, task, {}, &ExecutorPlan::first_task));
}

std::vector<size_t> Component::all_inputs() const {
  std::vector<size_t> all = inputs;
  all.insert(all.end(), time_inputs.begin(), time_inputs.end());
  return all;
}

std::vector<size_t> Component::all_outputs() const {
  std::vector<size_t> all = outputs;
  all.insert(all.end(), time_outputs.begin(), time_outputs.end());
  return all;
}

std::vector<std::string> Plan::ids() const {
  std::vector<std::string> all;
  for (const Component& component : components) {
    if (!component.hidden) all.push_back(component.id);
  }
  return all;
}

std::optional<size_t> Plan::position_of(std::string_view id) const {
  const auto found =
      std::ranges::find_if(components, [&](const Component& each) { return !each.hidden && each.id == id; });
  return found == components.end() ? std::nullopt
                                   : std::optional(static_cast<size_t>(found - components.begin()));
}

std::vector<bool> Plan::downstream_of(size_t component) const {
  std::vector<bool> reached(components.size());
  for (size_t from = component; from < components.size(); ++from) {
    if (from != component && !reached[from]) continue;
    for (const size_t edge : components[from].outputs) reached[edges[edge].to] = true;
  }
  return reached;
}

const Component* Plan::find_downstream(size_t component,
                                       const std::function<bool(const Component&)>& matches) const {
  const std::vector<bool> reached = downstream_of(component);
  for (size_t index = 0; index < reached.size(); ++index) {
    if (reached[index] && matches(components[index])) return &components[index];
  }
  return nullptr;
}

bool Plan::feeds_only_rankers(const Component& component) const {
  return std::ranges::all_of(component.outputs, [&](size_t output) {
    const std::optional<Keying>& next = components[edges[output].to].keying();
    return next && next->result == Keying::Result::Ranking;
  });
}

bool Plan::prints() const {
  return std::ranges::any_of(components, &Component::prints);
}

}  // namespace storm
