#include "engine/runtime/tracking/acker.h"

#include <cassert>
#include <optional>
#include <utility>

namespace storm {

/// Holds the lock of the tree that it found last, whose page is likely that of the next.
class Acker::Cursor {
 public:
  explicit Cursor(Acker& acker) : shards_(acker.shards_) {}

  Tree& find(Origin origin) {
    if (page_ == nullptr || origin.key() / kPageTrees != number_) turn_to(origin.key() / kPageTrees);
    return page_->trees[origin.key() % kPageTrees];
  }

  void hold(Origin origin, Instant now) {
    Tree& tree = find(origin);
    if (tree.holds++ > 0) return;
    tree.opened = now;
    ++page_->open;
  }

  /// Gives the tree if that has ended it.
  std::optional<Tree> release(Origin origin) {
    Tree& tree = find(origin);
    assert(tree.holds > 0);
    if (--tree.holds > 0) return std::nullopt;
    const Tree ended = std::exchange(tree, {});
    if (--page_->open == 0) {
      shard_->pages.erase(number_);
      page_ = nullptr;
    }
    return ended;
  }

 private:
  void turn_to(uint64_t number) {
    constexpr uint64_t kPagesInARow = 4;
    Shard* shard = &shards_[number / kPagesInARow % shards_.size()];
    if (std::exchange(shard_, shard) != shard) {
      // Two at once could deadlock.
      lock_ = {};
      lock_ = std::unique_lock(shard->mutex);
    }
    page_ = &shard->pages[number];
    number_ = number;
  }

  std::span<Shard> shards_;
  Shard* shard_ = nullptr;
  std::unique_lock<std::mutex> lock_;
  Page* page_ = nullptr;
  uint64_t number_ = 0;
};

std::vector<size_t> Acker::apply(Changes& changes, Instant now) {
  std::vector<std::pair<size_t, Report>> news;
  {
    Cursor trees(*this);
    for (const Origin origin : changes.held) trees.hold(origin, now);
    for (const Origin origin : changes.failed) trees.find(origin).failed = true;
    for (const Origin origin : changes.dropped) trees.find(origin).dropped = true;
    // The end of a joint tree adds to the list.
    for (size_t i = 0; i < changes.released.size(); ++i) {
      const Origin origin = changes.released[i];
      const std::optional<Tree> ended = trees.release(origin);
      if (ended && origin.is_joint()) {
        for (const Origin part : take_parts(origin)) {
          if (ended->failed) trees.find(part).failed = true;
          if (ended->dropped) trees.find(part).dropped = true;
          changes.released.push_back(part);
        }
      } else if (ended) {
        const size_t source = numbering_.source_of(origin);
        if (news.empty() || news.back().first != source) news.emplace_back(source, Report());
        news.back().second.outcomes.push_back(
            {origin.position(), ended->failed, ended->dropped && !ended->failed});
        if (!ended->failed && !ended->dropped) news.back().second.latency += now - ended->opened;
      }
    }
  }
  changes.held.clear();
  changes.failed.clear();
  changes.dropped.clear();
  changes.released.clear();
  return file(news);
}

std::vector<Origin> Acker::take_parts(Origin joint) {
  const std::scoped_lock lock(joints_mutex_);
  return std::move(joints_.extract(joint.position()).mapped().parts);
}

std::vector<size_t> Acker::file(std::span<const std::pair<size_t, Report>> news) {
  std::vector<size_t> reported;
  if (news.empty()) return reported;
  const std::scoped_lock lock(reports_mutex_);
  for (const auto& [source, more] : news) {
    Report& report = reports_[source];
    if (report.outcomes.empty()) reported.push_back(source);
    report.outcomes.insert(report.outcomes.end(), more.outcomes.begin(), more.outcomes.end());
    report.latency += more.latency;
  }
  return reported;
}

Acker::Report Acker::take_report(size_t source) {
  const std::scoped_lock lock(reports_mutex_);
  return std::exchange(reports_[source], {});
}

Origin Acker::join(std::span<const Origin> trees) {
  std::unique_lock lock(joints_mutex_);
  const Origin origin(Origin::kJointSource, ++last_joint_);
  Joint joint{.parts = {trees.begin(), trees.end()}};
  for (const Origin part : trees) {
    const Origin record = record_of_locked(part);
    if (record.position() > joint.record.position()) joint.record = record;
  }
  joints_.emplace(origin.position(), std::move(joint));
  lock.unlock();

  Cursor cursor(*this);
  for (const Origin part : trees) cursor.hold(part, {});
  cursor.hold(origin, {});
  return origin;
}

Origin Acker::record_of(Origin origin) const {
  if (!origin.is_joint()) return origin;
  const std::scoped_lock lock(joints_mutex_);
  return record_of_locked(origin);
}

std::vector<Origin> Acker::parts_of(Origin joint) const {
  const std::scoped_lock lock(joints_mutex_);
  return joints_.at(joint.position()).parts;
}

Origin Acker::record_of_locked(Origin origin) const {
  if (!origin.is_joint()) return origin;
  const auto joint = joints_.find(origin.position());
  return joint == joints_.end() ? Origin() : joint->second.record;
}

}  // namespace storm
