#include "engine/stats/timeline.h"

#include <algorithm>

namespace storm {
namespace {

/// Times go by task, since a rebalance may have regrouped them.
Activity activity_between(const ComponentStats& before, const ComponentStats& now, Duration length) {
  Duration most_busy{};
  Duration most_blocked{};
  for (const ExecutorStats& executor : now.executors) {
    most_busy = std::max(most_busy, now.busy_since(executor, before.tasks));
    most_blocked = std::max(
        most_blocked, now.sum(executor, &TaskStats::blocked) - before.sum(executor, &TaskStats::blocked));
  }
  const auto share = [&](Duration time) {
    return std::min(1.0, ratio(to_seconds(time), to_seconds(length)));
  };
  const TaskStats from = before.total();
  const TaskStats to = now.total();
  return {.executed = to.executed - from.executed,
          .emitted = to.emitted - from.emitted,
          .capacity = share(most_busy),
          .blocked = share(most_blocked),
          .queued = to.queued,
          .backlog = to.backlog};
}

void absorb(TimelinePoint& point, const TimelinePoint& next) {
  const Duration length = point.length + next.length;
  const double weight = ratio(to_seconds(next.length), to_seconds(length));
  for (size_t i = 0; i < point.components.size(); ++i) {
    Activity& activity = point.components[i];
    const Activity& later = next.components[i];
    activity = {.executed = activity.executed + later.executed,
                .emitted = activity.emitted + later.emitted,
                .capacity = activity.capacity + (later.capacity - activity.capacity) * weight,
                .blocked = activity.blocked + (later.blocked - activity.blocked) * weight,
                .queued = later.queued,
                .backlog = later.backlog};
  }
  point.time = next.time;
  point.length = length;
}

}  // namespace

void Timeline::add(RunStats snapshot, Instant time) {
  if (last_) commit(std::move(last_->first), last_->second);
  last_.emplace(std::move(snapshot), time);
}

void Timeline::commit(RunStats snapshot, Instant time) {
  peaks_.resize(snapshot.components.size());
  before_.components.resize(snapshot.components.size());
  TimelinePoint point{time, snapshot.elapsed - before_.elapsed};
  for (size_t i = 0; i < peaks_.size(); ++i) {
    before_.components[i].tasks.resize(snapshot.components[i].tasks.size());
    point.components.push_back(activity_between(before_.components[i], snapshot.components[i], point.length));
    peaks_[i].capacity = std::max(peaks_[i].capacity, point.components[i].capacity);
    peaks_[i].backlog =
        std::max({peaks_[i].backlog, point.components[i].backlog, snapshot.components[i].peak_backlog});
    if (point.components[i].capacity >= kSaturated) peaks_[i].saturated += point.length;
  }
  before_ = std::move(snapshot);
  before_.latest = point;

  if (in_last_point_ < stride_) {
    absorb(points_.back(), point);
    ++in_last_point_;
    return;
  }
  if (points_.size() == kMostPoints) {
    for (size_t i = 0; i < kMostPoints; i += 2) {
      absorb(points_[i], points_[i + 1]);
      std::swap(points_[i / 2], points_[i]);
    }
    points_.resize(kMostPoints / 2);
    stride_ *= 2;
  }
  points_.push_back(std::move(point));
  in_last_point_ = 1;
}

RunStats Timeline::so_far() const {
  if (!last_) return {};
  Timeline recent;
  recent.before_ = before_;
  recent.peaks_ = peaks_;
  return recent.finish(last_->first);
}

RunStats Timeline::finish(RunStats end) {
  const Instant time = end.elapsed;
  last_.reset();
  commit(std::move(end), time);
  RunStats stats = std::move(before_);
  for (size_t i = 0; i < peaks_.size(); ++i) {
    stats.components[i].peak_capacity = peaks_[i].capacity;
    stats.components[i].saturated = peaks_[i].saturated;
    stats.components[i].peak_backlog = peaks_[i].backlog;
  }
  stats.timeline = std::move(points_);
  return stats;
}

}  // namespace storm
