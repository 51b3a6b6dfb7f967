#include "engine/runtime/checkpoint/commits.h"

#include "engine/runtime/checkpoint/snapshot.h"

namespace storm {

ReadPositions::ReadPositions(const Plan& plan, Dataflow& dataflow) {
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    for (size_t task = 0; component.blueprint.commits && task < component.tasks; ++task)
      tasks_.emplace_back(&dataflow.task(index, task), save_task(dataflow.task(index, task)));
  }
}

void ReadPositions::commit() const {
  for (const auto& [task, saved] : tasks_) {
    StateReader state = saved.reader();
    task->commit(state);
  }
}

PendingCommits::PendingCommits(const Plan& plan, Dataflow& dataflow) {
  std::vector<bool> reached(plan.components.size());
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    for (size_t task = 0; reached[index] && task < component.tasks; ++task)
      bolts_.push_back(&dataflow.task(index, task));
    if (!reached[index] && !component.blueprint.commits) continue;
    for (const size_t output : component.outputs) reached[plan.edges[output].to] = true;
  }
}

void PendingCommits::follow(Pending& pending) const {
  for (; pending.holder < bolts_.size(); ++pending.holder, pending.until.reset()) {
    const std::optional<Task::Holding> holding = bolts_[pending.holder]->holding();
    if (!holding) continue;
    pending.until = std::min(pending.until.value_or(kAfterAllTime), holding->until);
    if (holding->closed < *pending.until) return;
  }
}

std::optional<ReadPositions> PendingCommits::advance(ReadPositions latest) {
  pending_.push_back({std::move(latest)});
  std::optional<ReadPositions> written;
  for (Pending& pending : std::exchange(pending_, {})) {
    follow(pending);
    if (pending.holder == bolts_.size()) {
      written = std::move(pending.positions);
      pending_.clear();
      continue;
    }
    // Of two that wait for the same, the later will do.
    if (!pending_.empty() && pending_.back().holder == pending.holder &&
        pending_.back().until == pending.until)
      pending_.pop_back();
    pending_.push_back(std::move(pending));
  }
  return written;
}

}  // namespace storm
