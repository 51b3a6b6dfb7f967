#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/runtime/schedule/pacing.h"
#include "engine/runtime/task/task.h"

namespace storm {

/// The tasks of a topology, their queues, and whose turn it is.
///
/// It does no waiting and no locking: a driver takes turns from it, runs them, possibly side by side, and
/// hands them back, calling one method at a time.
///
/// A queue takes every message. One that is over its bound, in tuples, bytes or time, holds its senders back
/// until the receiver has made room, so it exceeds the bound by at most one batch of each sender. No task
/// waits for one channel rather than another and the graph has no cycle, so some task can always go on.
class Dataflow {
 public:
  struct Options {
    /// How much later a message arrives if it crosses from one worker to another.
    Duration hop;
    /// If set, is shown all rows as they are sent. That is in no task's turn, so it counts in no capacity.
    std::function<void(const Envelope&)> on_rows;
    /// How many tasks can run at once.
    size_t threads;
  };

  /// Makes every task, which throws if one cannot start.
  explicit Dataflow(Environment& environment, Options options = {});

  struct Turn {
    size_t slot;
    Task* task;
  };

  /// The next task for a thread to run, if any. Its executor gives no other until the turn has ended.
  std::optional<Turn> begin_turn(Instant now, size_t thread = 0);
  /// Takes what Task::run gave, and the time that it took, and empties the outbox. An envelope for a
  /// spout only ends its pause.
  void end_turn(const Turn& turn, const std::optional<Pause>& pause, std::vector<Envelope>& outbox,
                Duration busy, Instant now);
  /// Adds time that was spent for a task outside its turns.
  void count_busy(size_t component, size_t index, Duration time) {
    slots_[first_slot_[component] + index].busy += time;
  }
  bool has_turn() const { return !ready_.empty(); }

  /// When wake_due next has something to do.
  std::optional<Instant> next_deadline() const;
  void wake_due(Instant now);
  /// The descriptor that each waiting task wants to read, by slot.
  const std::map<size_t, int>& awaited() const { return awaited_; }
  /// Ends a task's wait, if it is in one.
  void wake(size_t index, Instant now);

  /// Ends the spouts, so that the rest drains. False if they had all ended by themselves.
  bool stop_spouts(Instant now);
  bool done() const { return unfinished_ == 0; }

  /// Has every task stop once all that the spouts have given so far has gone through it.
  void raise_barrier(Instant now);
  /// They all have, or have ended. Until the barrier is lifted, none is at work and no row is on its way.
  bool at_barrier() const { return frozen_ > 0 && frozen_ == unfinished_; }
  void lift_barrier(Instant now);
  /// Before the first turn: the last spouts to reach the end of their input are to wait there for a barrier.
  void hold_last_end();
  bool awaits_last_barrier() const { return awaits_last_barrier_; }
  /// At that barrier.
  void let_all_end();
  /// Whether it goes on only once a barrier is raised or lifted.
  bool awaits_driver() const { return raised_ ? at_barrier() : awaits_last_barrier_; }
  Task& task(size_t component, size_t index) { return *slots_[first_slot_[component] + index].task; }

  /// Regroups the tasks as a copy of the plan with other executors has them. Only while no turn is under way.
  void rebalance(const Plan& placed, Instant now);

  /// Counts are as of each task's last turn. A turn under way counts as busy so far.
  RunStats stats(Instant now) const;

 private:
  enum class State : uint8_t { Ready, Running, Waiting, Frozen, Done };
  /// Where a spout is with regard to the end of its input.
  enum class Ending : uint8_t { Free, WillWait, Waits };

  struct Queue {
    std::vector<Message> messages;
    /// Of those and of the ones in flight.
    size_t tuples = 0;
    size_t bytes = 0;
    /// The slots that are held back until it has room.
    std::vector<size_t> senders;
  };

  /// A task and its place in the scheduling.
  struct Slot {
    std::unique_ptr<Task> task;
    size_t component = 0;
    bool is_spout = false;
    /// Of a spout: its gate has opened.
    bool released = false;
    Ending ending = Ending::Free;
    size_t executor = 0;
    State state = State::Ready;
    Pause pause;
    Queue queue;
    size_t most_tuples = 0;
    /// The queues that hold it back.
    size_t full_queues = 0;
    /// It is among its executor's runnable slots, or counted among the blocked ones.
    bool listed = false;
    bool blocked = false;
    /// Something has woken it since its last turn began.
    bool nudged = false;

    TaskStats counts;
    uint64_t tuples_sent = 0;
    Duration busy{};
    /// Set during a turn and during a Busy pause, when its executor runs no other task.
    std::optional<Instant> busy_since;
    /// What `pacing_` has been told of.
    Duration paced_time{};
    uint64_t paced_tuples = 0;
    /// An executor's is kept by its first slot.
    Duration blocked_time{};
    /// Since when it has been ready but for full queues or a barrier.
    std::optional<Instant> held_since;

    /// How many of its queued messages to give it at once.
    size_t helping() const;
  };

  struct Executor {
    size_t first_slot = 0;
    std::deque<size_t> runnable;
    size_t blocked_slots = 0;
    /// It is in `ready_`, or one of its slots is busy.
    bool active = false;
    std::optional<Instant> blocked_since;
    /// Of its last turn, and how often it has been passed over since for another thread's sake.
    size_t thread = 0;
    size_t passed_over = 0;
  };

  struct Backlog {
    uint64_t peak = 0;
    Instant next_look{};
    std::optional<uint64_t> first;
    std::optional<Arrears> arrears;
  };

  /// A spout that starts once these slots have passed all that stems from another.
  struct Gate {
    size_t spout;
    const Component* after;
    std::set<size_t> waiting_for;
  };

  void form_executors(const Plan& placed, Instant now);
  bool is_full(const Slot& slot) const;
  Executor& take_ready(size_t thread);
  void measure(size_t index);
  void add_gate(size_t spout, size_t after);
  void send(size_t sender, Envelope& envelope, Instant now);
  void arrive(size_t receiver, Message message, Instant now);
  void hand_over_queue(Slot& slot, Instant now);
  void begin_wait(size_t index, const Pause& pause);
  void open_gates(size_t index, Instant now);
  /// Gives a spout another turn soon, whatever it waits for.
  void nudge(size_t index, Instant now);
  void settle_ends(Instant now);
  void let_end(size_t spout, Instant now);
  std::span<Slot> slots_of(size_t component) {
    return std::span(slots_).subspan(first_slot_[component], plan_.components[component].tasks);
  }
  /// Brings the run queues and the blocked times in line with a slot's state.
  void update(size_t index, Instant now);
  uint64_t backlog_of(const Slot& slot, Instant now) const;
  uint64_t look_at_backlog(size_t spout, Instant now);
  TaskStats stats_of(size_t index, Instant now) const;

  const Plan& plan_;
  Options options_;
  Pacing pacing_;
  std::vector<Slot> slots_;
  std::vector<Executor> executors_;
  /// By component.
  std::vector<size_t> first_slot_;
  std::vector<std::vector<ExecutorPlan>> ranges_;
  std::vector<Backlog> backlogs_;

  std::vector<Gate> gates_;
  /// Messages on their hop, each with its receiver, in the order in which they arrive.
  std::deque<std::pair<size_t, Message>> in_flight_;
  std::deque<size_t> ready_;
  std::set<std::pair<Instant, size_t>> deadlines_;
  std::map<size_t, int> awaited_;
  size_t unfinished_ = 0;
  bool stopping_ = false;

  /// The number of the latest barrier, whether it stands, and the slots that have stopped at it.
  uint64_t barrier_ = 0;
  bool raised_ = false;
  size_t frozen_ = 0;
  bool awaits_last_barrier_ = false;
};

}  // namespace storm
