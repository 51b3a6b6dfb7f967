#include <algorithm>

#include "engine/cluster/station.h"
#include "engine/runtime/checkpoint/snapshot.h"

namespace storm::cluster {
namespace {

constexpr Duration kCommitInterval = std::chrono::seconds(1);

}  // namespace

bool Station::have_ended() const {
  return std::ranges::all_of(residents_, &Resident::has_ended);
}

Work Station::pause_for(Duration time) {
  const auto alarm = alarms_.insert(environment_.clock.now() + time);
  while (environment_.clock.now() < *alarm) co_await Pause::yield();
  alarms_.erase(alarm);
}

Work Station::live(Summary summary) {
  if (const std::optional<size_t> earlier = component_.start_after) {
    const std::vector<const Site*> bolts = layout_.downstream_of(*earlier);
    for (const Site* bolt : bolts) co_await outgoing_.ask(*bolt, Question::Passed, *earlier);
    residents_.front().task().release();
    residents_.front().wake();
  }
  if (component_.blueprint.commits) co_await commit_as_written();
  while (!have_ended()) co_await Pause::yield();
  environment_.sinks.close();
  summary.ended = environment_.clock.epoch() + environment_.clock.now();
  summary.input_bytes = environment_.read_progress.total;
  for (const Resident& resident : residents_) summary.tasks.push_back(resident.stats());
  summary.tasks.front().blocked = blocked_;
  reporter_.sum_up(std::move(summary));
}

Work Station::stop_after(Duration duration) {
  co_await pause_for(duration);
  if (residents_.front().has_ended()) co_return;
  residents_.front().task().stop();
  residents_.front().wake();
}

/// Notes the read position, follows what came before it through one bolt after the other, and commits it.
Work Station::commit_as_written() {
  Resident& spout = residents_.front();
  const std::vector<const Site*> bolts = layout_.downstream_of(own_);
  bool ended = false;
  for (uint64_t barrier = 1; !ended; ++barrier) {
    co_await pause_for(kCommitInterval);
    spout.task().stop_at(barrier);
    spout.wake();
    while (!spout.has_ended() && spout.task().barrier() != barrier) co_await Pause::yield();
    ended = spout.has_ended();
    const SavedTask position = save_task(spout.task());
    co_await hand_on();
    for (const Site* bolt : bolts) co_await outgoing_.ask(*bolt, Question::HandedOn, own_);
    StateReader state = position.reader();
    spout.task().commit(state);
  }
}

Work Station::answer(uint64_t tuple, Question question, size_t spout) {
  if (question == Question::HandedOn) {
    co_await hand_on();
    co_await outgoing_.until_credited();
    co_await until_written();
  } else {
    for (Resident& resident : residents_) {
      while (!resident.task().has_passed(environment_.plan.components[spout])) co_await Pause::yield();
    }
  }
  worker_.ack(tuple);
}

/// Pauses until the station's bolts have emitted for all that they have been given so far.
Work Station::hand_on() {
  for (Resident& bolt : residents_) {
    if (environment_.plan.components[bolt.address().component].is_spout()) continue;
    for (int64_t until = kAfterAllTime;;) {
      co_await bolt.flush();
      const std::optional<Task::Holding> holding = bolt.task().holding();
      if (!holding) break;
      until = std::min(until, holding->until);
      if (holding->closed >= until) break;
      co_await pause_for(kCommitInterval);
    }
  }
}

Work Station::until_written() {
  Sinks& sinks = environment_.sinks;
  if (!sinks.await(sinks.sizes(), false)) sinks.check();
  return reporter_.until_stored();
}

Work Station::ack_as_written() {
  while (true) {
    while (unwritten_.empty()) co_await Pause::yield();
    const std::vector<uint64_t> tuples = std::exchange(unwritten_, {});
    for (Resident& sink : residents_) co_await sink.flush();
    co_await until_written();
    for (const uint64_t tuple : tuples) worker_.ack(tuple);
  }
}

}  // namespace storm::cluster
