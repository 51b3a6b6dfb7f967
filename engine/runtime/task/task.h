#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/api/state.h"
#include "engine/runtime/progress/message.h"
#include "engine/runtime/task/flood_watch.h"
#include "engine/runtime/task/outlet.h"
#include "engine/runtime/task/task_context.h"

namespace storm {

/// By the id of a bolt: see Bolt::resume.
using WrittenWindows = std::map<std::string, int64_t>;

/// One instance of an operator, with its routing and its markers.
///
/// A task knows nothing of threads or queues. Its driver calls `run` whenever what it waits for has come,
/// from one thread at a time, and delivers what it puts in the outbox.
class Task {
 public:
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  /// Works until its next pause, which it gives, or to its end. All that it emitted is then in the outbox.
  std::optional<Pause> run(std::vector<Envelope>& outbox);

  /// By stream: see Emitter::paced_rows.
  void pace(std::span<const size_t> rows);

  /// For a bolt that paused for input: its next messages, in order, which are all that arrived before
  /// `until`.
  virtual void receive(std::vector<Message>&& /*messages*/, Instant /*until*/) {}
  /// For a spout that starts after another: that one's tuples have all been processed.
  virtual void release() {}
  /// For a spout: give nothing new from the next call of `run` on, and end once nothing is pending.
  virtual void stop() {}
  /// For a spout: announce this barrier as soon as nothing is pending. A bolt does so once all its senders
  /// have. The driver then gives the task no turn until every task has announced it or ended.
  virtual void stop_at(uint64_t /*barrier*/) {}
  /// For a spout: whether to wait at the end of its input, which `awaits_end` then tells.
  virtual void hold_end(bool /*held*/) {}
  virtual bool awaits_end() const { return false; }
  /// See ChildContext::held_back.
  void count_held_back(Duration time) { context_.count_held_back(time); }

  /// For a spout: see Spout::backlog. Any thread may ask.
  virtual uint64_t backlog(Instant /*now*/) const { return 0; }
  /// Follows a copy of the plan in which the tasks have other workers.
  void relocate(const Plan& placed);
  /// On a virtual clock: the time that it has been charged since this was last called.
  Duration take_cost() { return std::exchange(charged_, {}); }

  /// Whether all that stems from this spout has gone through the task. The spout must be upstream and
  /// watched.
  bool has_passed(const Component& spout) const;
  const TaskStats& stats() const { return stats_; }
  bool has_ended() const { return life_ && life_->done(); }
  /// The last one that it has announced.
  uint64_t barrier() const { return announced_.barrier; }

  /// See Spout and Bolt for these. They cover the task's own state too.
  void save(StateWriter& state);
  void restore(StateReader& state);
  Context& context() { return context_; }
  /// Null for a bolt.
  virtual Spout* spout() { return nullptr; }
  /// Null for a spout or a timekeeper.
  virtual Bolt* bolt() { return nullptr; }
  /// For a bolt, before it is given a row of the spout that tells this.
  virtual void resume(const WrittenWindows& /*written*/) {}

  /// Rows that a bolt has not emitted for. It will have once it is `settled` up to `until`.
  struct Holding {
    int64_t until;
    int64_t closed;
    /// See Bolt::settled.
    int64_t settled = closed;
  };
  /// Asked at a barrier. A bolt with its own windows always says, and once it has ended, how they were before
  /// the end of its input closed them.
  virtual std::optional<Holding> holding() const { return std::nullopt; }

 protected:
  Task(Environment& environment, size_t component, size_t index);

  /// All that the task does, from its first call to its last.
  virtual Coroutine live() = 0;
  /// What to tell the receivers, once all that has been emitted is sent. `idle`: it has nothing to do.
  virtual Marker progress(bool idle) = 0;
  /// When being idle any longer would change that.
  virtual std::optional<Instant> next_progress() const { return std::nullopt; }
  /// Before the rows of a stream are sent.
  virtual void number_rows(Emitter& /*stream*/) {}
  /// As they are.
  virtual void note_sent(size_t /*stream*/, const Rows& /*rows*/) {}
  virtual void save_work(StateWriter& state) = 0;
  /// `ended`: the task that saved it had.
  virtual void restore_work(StateReader& state, bool ended) = 0;

  /// Routes rows into the outbox of the turn under way.
  void send(size_t stream, const Slice& rows, std::optional<TaskId> receiver = {});
  void send_emitted(size_t stream, std::optional<TaskId> receiver = {});

  /// Of a component that is a source: the number of this task among the run's sources.
  size_t source_number() const { return component_.first_source + context_.task_index(); }

  Environment& environment_;
  /// Of its component in the plan.
  size_t position_;
  const Component& component_;
  /// What it is charged for a tuple, which is nothing on the real clock.
  Duration cost_;
  Duration charged_{};
  TaskStats stats_;
  Output out_;
  TaskContext context_;
  FloodWatch flood_watch_{context_};
  /// Absent until the first call. It refers to the operator, so a subclass drops it before that.
  std::optional<Coroutine> life_;

 private:
  std::vector<TaskId> send_now(size_t stream, std::span<const Value> row, Origin origin,
                               std::optional<TaskId> receiver);

  std::vector<Envelope>* outbox_ = nullptr;
  std::vector<Outlet> outlets_;
  Marker announced_;
};

/// What the state of a spout's or a bolt's task begins with.
struct SavedProgress {
  bool ended = false;
  /// Of a bolt.
  std::set<size_t> ended_inputs;

  /// Leaves the reader at what a spout has saved itself. Throws DamagedBytes.
  static SavedProgress read(StateReader& state, bool is_spout);
};

/// One of the three that follow, as the component needs.
std::unique_ptr<Task> make_task(Environment& environment, size_t component, size_t index);
std::unique_ptr<Task> make_spout_task(Environment& environment, size_t component, size_t index);
std::unique_ptr<Task> make_bolt_task(Environment& environment, size_t component, size_t index);
std::unique_ptr<Task> make_timekeeper_task(Environment& environment, size_t component, size_t index);

}  // namespace storm
