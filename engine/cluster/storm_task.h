#pragma once

#include <list>
#include <set>

#include "engine/cluster/outgoing.h"
#include "engine/cluster/output_relay.h"
#include "engine/cluster/queued_task.h"
#include "engine/runtime/checkpoint/committer.h"

namespace storm::cluster {

/// Runs the tasks that one of Storm's tasks stands for. Like a Dataflow, it does no waiting.
class StormTask {
 public:
  /// Makes its tasks, which throws if one cannot start. A spout stops after `duration`.
  StormTask(Environment& environment, const TaskMap& task_map, const Start& start,
            std::optional<Duration> duration, Worker& worker, OutputRelay& relay);

  void take_tuple(uint64_t tuple, std::string_view payload);
  void take_outcome(uint64_t message, bool failed);
  /// Does what is due, with at most one turn of a task.
  void step();

  /// When to call `step` at the latest, and the descriptors for whose being readable to call `wake`.
  Instant next_step() const;
  std::vector<int> awaited() const;
  void wake();
  /// Whether a task is ready, or stands in for work that takes time.
  bool is_busy() const;

 private:
  void place_tasks(const Start& start);
  bool is_held_back() const { return resuming_ || outgoing_.is_full() || relay_.is_full(); }
  void count_held_back(Instant now);
  void take_turn(QueuedTask& task);
  void deliver(TaskAddress sender, Envelope& envelope);
  void note_ended_trees(const Envelope& envelope);
  void settle_trees();
  QueuedTask& task_at(TaskAddress address);

  // Coroutines, in storm_task_background.cpp: work beside the tasks, which is resumed after every step.
  Coroutine live(Summary summary);
  Coroutine stop_after(Duration duration);
  Coroutine pause_for(Duration time);
  Coroutine answer(uint64_t tuple, Question question, size_t spout, std::string details);
  Coroutine ack_as_written();
  Coroutine until_written();
  bool have_ended() const;

  // Those that serve a spout's commits, in storm_task_commits.cpp.
  Coroutine tell_bolts(Question news, std::string details = {});
  Coroutine resume_windows();
  void take_resumption(ByteReader details);
  Coroutine commit_as_written();
  Coroutine follow_windows(const StormComponent& storm_component, WindowProgress& progress, int64_t& settled);
  int64_t figure_of(Figure figure);
  Coroutine hand_on();

  Environment& environment_;
  const TaskMap& task_map_;
  size_t own_;
  const Component& component_;
  Worker& worker_;
  OutputRelay& relay_;
  Trees trees_;
  Outgoing outgoing_;
  Incoming incoming_;
  std::deque<QueuedTask> tasks_;
  std::optional<Committer> committer_;
  /// The bolts have yet to learn which windows were written.
  bool resuming_ = false;
  Instant next_repeat_{};
  std::optional<Instant> held_since_;
  Duration blocked_{};
  /// Of a sink: tracked tuples that are to be acked once their rows are written.
  std::vector<uint64_t> unwritten_;
  /// The times for which coroutines wait.
  std::multiset<Instant> alarms_;
  /// Last, since they refer to all else.
  std::list<Coroutine> background_;
};

}  // namespace storm::cluster
