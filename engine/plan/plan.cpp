#include "engine/plan/plan.h"

#include <algorithm>

namespace storm {

const ExecutorPlan& Component::executor_of(size_t task) const {
  return *std::prev(std::ranges::upper_bound(executors, task, {}, &ExecutorPlan::first_task));
}

std::vector<bool> Plan::downstream_of(size_t component) const {
  std::vector<bool> reached(components.size());
  for (size_t from = component; from < components.size(); ++from) {
    if (from != component && !reached[from]) continue;
    for (const size_t edge : components[from].outputs) reached[edges[edge].to] = true;
  }
  return reached;
}

bool Plan::prints() const {
  return std::ranges::any_of(components, &Component::prints);
}

}  // namespace storm
