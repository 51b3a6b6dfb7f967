#include "engine/runtime/checkpoint/commits.h"

#include <algorithm>

namespace storm {

Commits::Commits(Environment& environment, Dataflow& dataflow)
    : plan_(environment.plan), dataflow_(dataflow) {
  std::vector<bool> reached(plan_.components.size());
  for (size_t index = 0; index < plan_.components.size(); ++index) {
    const Component& component = plan_.components[index];
    for (size_t task = 0; component.traits().commits() && task < component.tasks; ++task)
      committers_.emplace_back(environment, index, task, *dataflow.task(index, task).spout());
    if (reached[index]) bolts_.push_back(index);
    if (!reached[index] && !component.traits().commits()) continue;
    for (const size_t output : component.outputs) reached[plan_.edges[output].to] = true;
  }
}

Commit Commits::of_checkpoint(Ledger* sealed) const {
  return [this, sealed, saved = positions()] {
    if (sealed != nullptr) {
      for (size_t i = 0; i < saved.size(); ++i) committers_[i].enlist(saved[i], sealed->transaction());
      sealed->commit();
    }
    for (size_t i = 0; i < saved.size(); ++i) committers_[i].commit(saved[i]);
  };
}

void Commits::resume() {
  for (const Committer& committer : committers_) {
    const WrittenWindows written = committer.resume();
    for (const size_t bolt : bolts_) {
      for (size_t task = 0; task < plan_.components[bolt].tasks; ++task)
        dataflow_.task(bolt, task).resume(written);
    }
  }
}

/// Of all its tasks together.
std::optional<Task::Holding> Commits::holding_of(size_t bolt) const {
  std::optional<Task::Holding> all;
  for (size_t task = 0; task < plan_.components[bolt].tasks; ++task) {
    const std::optional<Task::Holding> one = dataflow_.task(bolt, task).holding();
    if (one)
      all = all ? Task::Holding{std::max(all->until, one->until), std::min(all->closed, one->closed),
                                std::min(all->settled, one->settled)}
                : *one;
  }
  return all;
}

void Commits::follow(Pending& pending) const {
  for (; pending.holder < bolts_.size(); ++pending.holder, pending.until.reset()) {
    const size_t bolt = bolts_[pending.holder];
    const std::optional<Task::Holding> holding = holding_of(bolt);
    if (!holding) continue;
    pending.until = std::min(pending.until.value_or(kAfterAllTime), holding->until);
    if (holding->settled < *pending.until) return;
    pending.windows[bolt].written = holding->closed;
  }
}

std::optional<Commit> Commits::advance() {
  Positions latest = positions();
  pending_.push_back({latest, std::vector<WindowProgress>(plan_.components.size())});
  std::optional<Pending> settled;
  for (Pending& pending : std::exchange(pending_, {})) {
    follow(pending);
    if (pending.holder == bolts_.size()) {
      settled = std::move(pending);
      pending_.clear();
      continue;
    }
    // Of two that wait for the same, the later will do.
    if (!pending_.empty() && pending_.back().holder == pending.holder &&
        pending_.back().until == pending.until)
      pending_.pop_back();
    pending_.push_back(std::move(pending));
  }
  if (!settled) return std::nullopt;
  return [this, settled = std::move(*settled), read = std::move(latest)] {
    for (size_t i = 0; i < read.size(); ++i)
      committers_[i].commit_settled(settled.positions[i], read[i], settled.windows);
  };
}

Commit Commits::of_end() const {
  std::vector<WindowProgress> windows(plan_.components.size());
  for (const size_t bolt : bolts_) {
    if (const auto holding = holding_of(bolt)) windows[bolt] = {holding->closed, holding->until};
  }
  return [this, read = positions(), windows = std::move(windows)] {
    for (size_t i = 0; i < read.size(); ++i) committers_[i].commit_end(read[i], windows);
  };
}

}  // namespace storm
