#include "engine/runtime/tracking/acker.h"

#include <cassert>
#include <utility>

namespace storm {

Acker::Tree& Acker::find(Origin origin) {
  const uint64_t number = origin.key() / kPageTrees;
  if (page_ == nullptr || number != page_number_) {
    page_ = &pages_[number];
    page_number_ = number;
  }
  return page_->trees[origin.key() % kPageTrees];
}

void Acker::hold(Origin origin, Instant now) {
  Tree& tree = find(origin);
  if (tree.holds++ > 0) return;
  tree.opened = now;
  ++page_->open;
}

std::vector<size_t> Acker::apply(Changes& changes, Instant now) {
  std::vector<size_t> reported;
  const std::scoped_lock lock(mutex_);
  for (const Origin origin : changes.held) hold(origin, now);
  for (const Origin origin : changes.failed) find(origin).failed = true;
  // The end of a joint tree adds to the list.
  for (size_t i = 0; i < changes.released.size(); ++i) {
    const Origin origin = changes.released[i];
    Tree& tree = find(origin);
    assert(tree.holds > 0);
    if (--tree.holds == 0) end(origin, std::exchange(tree, {}), now, changes, reported);
  }
  changes.held.clear();
  changes.failed.clear();
  changes.released.clear();
  return reported;
}

void Acker::end(Origin origin, Tree tree, Instant now, Changes& changes, std::vector<size_t>& reported) {
  if (--page_->open == 0) {
    pages_.erase(page_number_);
    page_ = nullptr;
  }
  if (origin.is_joint()) {
    const auto joint = joints_.extract(origin.position());
    for (const Origin part : joint.mapped().parts) {
      if (tree.failed) find(part).failed = true;
      changes.released.push_back(part);
    }
    return;
  }
  const size_t source = numbering_.source_of(origin);
  Report& report = reports_[source];
  if (report.outcomes.empty()) reported.push_back(source);
  report.outcomes.push_back({origin.position(), tree.failed});
  if (!tree.failed) report.latency += now - tree.opened;
}

Acker::Report Acker::take_report(size_t source) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reports_[source], {});
}

Origin Acker::join(std::span<const Origin> trees) {
  const std::scoped_lock lock(mutex_);
  const Origin origin(Origin::kJointSource, ++last_joint_);
  Joint joint{.parts = {trees.begin(), trees.end()}};
  for (const Origin part : trees) {
    hold(part, {});
    const Origin record = record_of_locked(part);
    if (record.position() > joint.record.position()) joint.record = record;
  }
  joints_.emplace(origin.position(), std::move(joint));
  hold(origin, {});
  return origin;
}

Origin Acker::record_of(Origin origin) const {
  if (!origin.is_joint()) return origin;
  const std::scoped_lock lock(mutex_);
  return record_of_locked(origin);
}

std::vector<Origin> Acker::parts_of(Origin joint) const {
  const std::scoped_lock lock(mutex_);
  return joints_.at(joint.position()).parts;
}

Origin Acker::record_of_locked(Origin origin) const {
  if (!origin.is_joint()) return origin;
  const auto joint = joints_.find(origin.position());
  return joint == joints_.end() ? Origin() : joint->second.record;
}

}  // namespace storm
