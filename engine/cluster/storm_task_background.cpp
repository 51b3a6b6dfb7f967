#include <algorithm>

#include "engine/cluster/storm_task.h"

namespace storm::cluster {

bool StormTask::have_ended() const {
  return std::ranges::all_of(tasks_, &QueuedTask::has_ended);
}

Coroutine StormTask::pause_for(Duration time) {
  const auto alarm = alarms_.insert(environment_.clock.now() + time);
  while (environment_.clock.now() < *alarm) co_await Pause::yield();
  alarms_.erase(alarm);
}

Coroutine StormTask::live(Summary summary) {
  if (resuming_) co_await resume_windows();
  if (const std::optional<size_t> earlier = component_.start_after) {
    const std::vector<const StormComponent*> bolts = task_map_.downstream_of(*earlier);
    for (const StormComponent* bolt : bolts) co_await outgoing_.probes().ask(*bolt, Question::Passed);
    tasks_.front().task().release();
    tasks_.front().wake();
  }
  if (component_.traits().commits()) co_await commit_as_written();
  while (!have_ended()) co_await Pause::yield();
  environment_.sinks.close();
  summary.ended = environment_.clock.epoch() + environment_.clock.now();
  summary.input_bytes = environment_.read_progress.total;
  for (const QueuedTask& task : tasks_) summary.tasks.push_back(task.stats());
  summary.tasks.front().blocked = blocked_;
  relay_.sum_up(std::move(summary));
}

Coroutine StormTask::stop_after(Duration duration) {
  co_await pause_for(duration);
  if (tasks_.front().has_ended()) co_return;
  if (committer_ && committer_->keeps_windows()) {
    const Question news = committer_->is_behind() ? Question::StopBehind : Question::Stop;
    co_await tell_bolts(news);
  }
  tasks_.front().task().stop();
  tasks_.front().wake();
}

Coroutine StormTask::answer(uint64_t tuple, Question question, size_t spout, std::string details) {
  bool yes = true;
  if (question == Question::Passed) {
    const std::vector<Component>& components = environment_.plan.components;
    const Component& earlier = components[components[spout].start_after.value_or(spout)];
    for (QueuedTask& task : tasks_) {
      while (!task.task().has_passed(earlier)) co_await Pause::yield();
    }
  } else if (question == Question::HandedOn) {
    co_await hand_on();
    co_await outgoing_.until_credited();
    co_await until_written();
  } else if (question == Question::AtMost || question == Question::Above) {
    co_await tasks_.front().flush();
    ByteReader in(details);
    const int64_t figure = figure_of(static_cast<Figure>(in.count()));
    yes = (figure <= in.integer()) == (question == Question::AtMost);
  } else if (question == Question::Resume) {
    take_resumption(ByteReader(details));
  } else {
    environment_.resumption.note_stop(spout, question == Question::StopBehind);
  }
  yes ? worker_.ack(tuple) : worker_.fail(tuple);
}

Coroutine StormTask::until_written() {
  Sinks& sinks = environment_.sinks;
  if (!sinks.await(sinks.sizes(), false)) sinks.check();
  return relay_.until_stored();
}

Coroutine StormTask::ack_as_written() {
  while (true) {
    while (unwritten_.empty()) co_await Pause::yield();
    const std::vector<uint64_t> tuples = std::exchange(unwritten_, {});
    for (QueuedTask& sink : tasks_) co_await sink.flush();
    co_await until_written();
    for (const uint64_t tuple : tuples) worker_.ack(tuple);
  }
}

}  // namespace storm::cluster
