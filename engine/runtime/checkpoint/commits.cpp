#include "engine/runtime/checkpoint/commits.h"

#include <algorithm>

namespace storm {

Commits::Commits(Environment& environment, Dataflow& dataflow) : plan_(environment.plan) {
  for (const TaskAddress address : dataflow.tasks()) {
    if (plan_.components[address.component].traits().commits())
      committers_.emplace_back(environment, address.component, address.task, *dataflow.task(address).spout());
  }
  std::vector<bool> reached(plan_.components.size());
  for (size_t index = 0; index < plan_.components.size(); ++index) {
    const Component& component = plan_.components[index];
    if (reached[index]) bolts_.push_back(index);
    if (!reached[index] && !component.traits().commits()) continue;
    for (const size_t output : component.outputs) reached[plan_.edges[output].to] = true;
  }
}

Commit Commits::of_checkpoint(Positions read) const {
  return [this, read = std::move(read)] {
    for (size_t i = 0; i < read.size(); ++i) committers_[i].commit(read[i]);
  };
}

WrittenWindows Commits::resume() const {
  WrittenWindows written;
  for (const Committer& committer : committers_) merge_written(written, committer.resume());
  return written;
}

void merge_written(WrittenWindows& written, const WrittenWindows& more) {
  for (const auto& [id, time] : more) {
    int64_t& known = written.try_emplace(id, time).first->second;
    known = std::max(known, time);
  }
}

void resume_windows(Dataflow& dataflow, const WrittenWindows& written) {
  for (const TaskAddress address : dataflow.tasks()) dataflow.task(address).resume(written);
}

void Commits::follow(Pending& pending, const BoltHoldings& holdings) const {
  for (; pending.holder < bolts_.size(); ++pending.holder, pending.until.reset()) {
    const size_t bolt = bolts_[pending.holder];
    const std::optional<Task::Holding>& holding = holdings[bolt];
    if (!holding) continue;
    pending.until = std::min(pending.until.value_or(kAfterAllTime), holding->until);
    if (holding->settled < *pending.until) return;
    pending.windows[bolt].written = holding->closed;
  }
}

std::optional<Commit> Commits::advance(Positions read, const BoltHoldings& holdings) {
  pending_.push_back({read, std::vector<WindowProgress>(plan_.components.size())});
  std::optional<Pending> settled;
  for (Pending& pending : std::exchange(pending_, {})) {
    follow(pending, holdings);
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
  return [this, settled = std::move(*settled), read = std::move(read)] {
    for (size_t i = 0; i < read.size(); ++i)
      committers_[i].commit_settled(settled.positions[i], read[i], settled.windows);
  };
}

Commit Commits::of_end(const BoltHoldings& holdings) const {
  std::vector<WindowProgress> windows(plan_.components.size());
  for (const size_t bolt : bolts_) {
    if (const auto& holding = holdings[bolt]) windows[bolt] = {holding->closed, holding->until};
  }
  return [this, read = positions(), windows = std::move(windows)] {
    for (size_t i = 0; i < read.size(); ++i) committers_[i].commit_end(read[i], windows);
  };
}

}  // namespace storm
