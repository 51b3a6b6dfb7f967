#include <algorithm>

#include "engine/cluster/storm_task.h"

namespace storm::cluster {
namespace {

constexpr Duration kCommitInterval = std::chrono::seconds(1);

bool is_end_of_time(int64_t time) {
  return time == kBeforeAllTime || time == kAfterAllTime;
}

/// Windows that end on whole slides take fewer questions to learn than milliseconds.
int64_t slide_of(const Component& bolt) {
  return bolt.window()->calendar ? 1 : bolt.window()->slide;
}
int64_t in_slides(int64_t time, const Component& bolt) {
  return is_end_of_time(time) ? time : time / slide_of(bolt);
}

int64_t from_slides(int64_t slides, const Component& bolt) {
  return is_end_of_time(slides) ? slides : slides * slide_of(bolt);
}

}  // namespace

Coroutine StormTask::tell_bolts(Question news, std::string details) {
  for (const StormComponent* bolt : task_map_.downstream_of(own_))
    co_await outgoing_.probes().ask(*bolt, news, details);
}

Coroutine StormTask::resume_windows() {
  const WrittenWindows written = committer_->resume();
  for (QueuedTask& task : tasks_) task.task().resume(written);
  const size_t source = component_.first_source + tasks_.front().address().task;
  const std::optional<size_t> splits = environment_.resumption.finite_splits(source);
  ByteWriter details;
  details.put_count(source);
  details.put_flag(splits.has_value());
  details.put_count(splits.value_or(0));
  for (const auto& [id, time] : written) {
    details.put_bytes(id);
    details.put_int(time);
  }
  co_await tell_bolts(Question::Resume, details.take());
  resuming_ = false;
}

void StormTask::take_resumption(ByteReader details) {
  const size_t source = details.index(environment_.plan.sources);
  const bool is_finite = details.flag();
  const size_t splits = details.count();
  environment_.resumption.add(source, is_finite ? std::optional(splits) : std::nullopt);
  WrittenWindows written;
  while (!details.empty()) {
    const std::string id(details.bytes());
    written[id] = details.integer();
  }
  for (QueuedTask& task : tasks_) task.task().resume(written);
}

/// Notes the read position, follows what came before it through one bolt after the other, and commits it.
Coroutine StormTask::commit_as_written() {
  QueuedTask& spout = tasks_.front();
  std::vector<WindowProgress> windows(environment_.plan.components.size(), {0, 0});
  bool ended = false;
  for (uint64_t barrier = 1; !ended; ++barrier) {
    co_await pause_for(kCommitInterval);
    spout.task().stop_at(barrier);
    spout.wake();
    while (!spout.has_ended() && spout.task().barrier() != barrier) co_await Pause::yield();
    ended = spout.has_ended();
    const SavedTask position = committer_->position();
    co_await hand_on();
    bool settled = true;
    for (const StormComponent* bolt : task_map_.downstream_of(own_)) {
      if (WindowProgress& progress = windows[bolt->component];
          environment_.plan.components[bolt->component].window()) {
        int64_t reached = progress.written;
        co_await follow_windows(*bolt, progress, reached);
        settled = settled && reached >= progress.open;
      }
      co_await outgoing_.probes().ask(*bolt, Question::HandedOn);
    }
    if (settled) {
      committer_->commit_settled(position, committer_->position(), windows);
    } else if (ended) {
      committer_->commit_end(position, windows);
    }
  }
}

/// Pauses until the bolt has `settled` the windows that its rows so far are in, or has ended.
Coroutine StormTask::follow_windows(const StormComponent& storm_component, WindowProgress& progress,
                                    int64_t& settled) {
  const Component& bolt = environment_.plan.components[storm_component.component];
  Probes& probes = outgoing_.probes();
  int64_t open = in_slides(progress.open, bolt);
  int64_t unsettled = ~in_slides(settled, bolt);
  int64_t running = 1;
  for (bool first = true; first || (running == 1 && ~unsettled < open); first = false) {
    if (!first) co_await pause_for(kCommitInterval);
    if (tasks_.front().has_ended()) co_await probes.learn(storm_component, Figure::Running, running);
    if (first || running == 0) co_await probes.learn(storm_component, Figure::Open, open);
    co_await probes.learn(storm_component, Figure::Unsettled, unsettled);
  }
  int64_t unclosed = unsettled;
  if (!bolt.window()->has_panes()) co_await probes.learn(storm_component, Figure::Unclosed, unclosed);
  settled = from_slides(~unsettled, bolt);
  progress = {from_slides(~unclosed, bolt), from_slides(open, bolt)};
}

/// Of the Storm task's own task, which has windows.
int64_t StormTask::figure_of(Figure figure) {
  QueuedTask& bolt = tasks_.front();
  if (figure == Figure::Running) return bolt.has_ended() ? 0 : 1;
  const Task::Holding holding = bolt.task().holding().value_or(Task::Holding{});
  return figure == Figure::Open
             ? in_slides(holding.until, component_)
             : ~in_slides(figure == Figure::Unclosed ? holding.closed : holding.settled, component_);
}

/// Pauses until the Storm task's bolts have emitted for all that they have been given so far, but for what is
/// in windows of their own.
Coroutine StormTask::hand_on() {
  for (QueuedTask& bolt : tasks_) {
    const Component& component = environment_.plan.components[bolt.address().component];
    if (component.is_spout() || component.keeps_time_for) continue;
    for (int64_t until = kAfterAllTime;;) {
      co_await bolt.flush();
      const std::optional<Task::Holding> holding = bolt.task().holding();
      if (!holding || component.window()) break;
      until = std::min(until, holding->until);
      if (holding->closed >= until) break;
      co_await pause_for(kCommitInterval);
    }
  }
}

}  // namespace storm::cluster
