#pragma once

#include <list>
#include <set>

#include "engine/cluster/outgoing.h"
#include "engine/cluster/output_relay.h"
#include "engine/cluster/queued_task.h"
#include "engine/runtime/checkpoint/committer.h"

namespace storm::cluster {

/// Runs the tasks that one of Storm's tasks stands for. Like a Dataflow, it does no waiting.
class Station {
 public:
  /// Makes its tasks, which throws if one cannot start. A spout stops after `duration`.
  Station(Environment& environment, const Layout& layout, const Start& start,
          std::optional<Duration> duration, Worker& worker, Reporter& reporter);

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
  bool is_held_back() const { return resuming_ || outgoing_.is_full() || reporter_.is_full(); }
  void count_held_back(Instant now);
  void take_turn(Resident& resident);
  void deliver(TaskAddress sender, Envelope& envelope);
  void note_ended_trees(const Envelope& envelope);
  void settle_trees();
  Resident& resident_at(TaskAddress address);

  // Errands, in station_errands.cpp: work beside the tasks, which is resumed after every step.
  Work live(Summary summary);
  Work stop_after(Duration duration);
  Work pause_for(Duration time);
  Work answer(uint64_t tuple, Question question, size_t spout, std::string details);
  Work ack_as_written();
  Work until_written();
  bool have_ended() const;

  // Those that serve a spout's commits, in station_commits.cpp.
  Work tell_bolts(Question news, std::string details = {});
  Work resume_windows();
  void take_resumption(ByteReader details);
  Work commit_as_written();
  Work follow_windows(const Site& site, WindowProgress& progress);
  int64_t figure_of(Figure figure);
  Work hand_on();

  Environment& environment_;
  const Layout& layout_;
  size_t own_;
  const Component& component_;
  Worker& worker_;
  Reporter& reporter_;
  Trees trees_;
  Outgoing outgoing_;
  Incoming incoming_;
  std::deque<Resident> residents_;
  std::optional<Committer> committer_;
  /// The bolts have yet to learn which windows were written.
  bool resuming_ = false;
  Instant next_repeat_{};
  std::optional<Instant> held_since_;
  Duration blocked_{};
  /// Of a sink: tracked tuples that are to be acked once their rows are written.
  std::vector<uint64_t> unwritten_;
  /// The times for which errands wait.
  std::multiset<Instant> alarms_;
  /// Last, since they refer to all else.
  std::list<Work> errands_;
};

}  // namespace storm::cluster
