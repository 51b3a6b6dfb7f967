#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/runtime/schedule/network.h"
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
    /// If set, it has only the tasks that are here, and the run's Conductor is elsewhere.
    Network* network;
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
    slots_[index_of({component, index})].busy += time;
  }
  bool has_turn() const { return !ready_.empty(); }

  /// When wake_due next has something to do.
  std::optional<Instant> next_deadline() const;
  void wake_due(Instant now);
  /// The descriptor that each waiting task wants to read, by slot.
  const std::map<size_t, int>& awaited() const { return awaited_; }
  /// Ends a task's wait, if it is in one.
  void wake(size_t index, Instant now);

  // Without a network, it has the run's Conductor, and obeys each change at once.
  const Conductor& conductor() const { return conductor_; }
  void conduct(void (Conductor::*change)(), Instant now);
  bool done() const { return conductor_.done(); }

  // With one, it is given what comes from there.
  void obey(const Orders& orders, Instant now);
  /// One for a spout only ends its pause.
  void take_message(Envelope envelope, Instant now);
  void take_credit(TaskAddress receiver, Allowance allowance, Instant now);
  /// Whether a barrier is raised, and each of its own tasks stands at that or has ended.
  bool stands_still() const;
  /// Whether a task can take a turn, or stands in for work that takes time.
  bool is_busy() const { return std::ranges::any_of(executors_, &Executor::active); }

  /// Those that are here, in the order of the plan.
  std::vector<TaskAddress> tasks() const;
  Task& task(TaskAddress address) { return *slots_[index_of(address)].task; }

  /// Regroups the tasks as a copy of the plan with other executors has them. Only while no turn is under way.
  void rebalance(const Plan& placed, Instant now);

  /// Counts are as of each task's last turn. A turn under way counts as busy so far.
  TaskStats stats_of(TaskAddress address, Instant now) const;
  /// Only if all tasks are here.
  RunStats stats(Instant now) const;

 private:
  enum class State : uint8_t { Ready, Running, Waiting, Frozen, Done, Away };

  struct Load {
    size_t tuples = 0;
    size_t bytes = 0;

    void operator+=(Load more) { *this = {tuples + more.tuples, bytes + more.bytes}; }
    void operator-=(Load less) { *this = {tuples - less.tuples, bytes - less.bytes}; }
  };

  struct Queue {
    std::vector<Message> messages;
    /// Of those and of the ones in flight.
    Load load;
    /// The slots that are held back until it has room.
    std::vector<size_t> senders;
  };

  /// The bound of what is in flight to a task that is away.
  struct Window {
    Load most;
    /// What each credit that is to come stands for, and what has been sent since the last was asked for.
    std::deque<Load> asked;
    Load unasked;
  };

  /// A task and its place in the scheduling.
  struct Slot {
    /// One that is away has a window instead.
    std::unique_ptr<Task> task;
    std::unique_ptr<Window> window;
    size_t component = 0;
    bool is_spout = false;
    Standing standing;
    /// The spouts with `after` that still wait for it.
    std::vector<size_t> kept_gates;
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
    size_t messages_at_once() const;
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

  static Load load_of(const Message& message) {
    return {message.rows.size, sizeof(Message) + message.rows.bytes()};
  }
  size_t index_of(TaskAddress address) const { return first_slot_[address.component] + address.task; }
  TaskAddress address_of(size_t index) const {
    return {slots_[index].component, index - first_slot_[slots_[index].component]};
  }
  void add_slots(Environment& environment, size_t component);
  void form_executors(const Plan& placed, Instant now);
  bool is_full(const Slot& slot) const;
  Executor& take_ready(size_t thread);
  void measure(size_t index);
  void send(size_t sender, Envelope& envelope, Instant now);
  /// Holds the sender back if that fills the queue.
  void count_sent(size_t sender, size_t receiver, const Envelope& envelope, Load load);
  void arrive(size_t receiver, Message message, Instant now);
  void hand_over_queue(size_t index, Instant now);
  void release_senders(Slot& slot, Instant now);
  void begin_wait(size_t index, const Pause& pause);
  /// Gives a spout another turn soon, whatever it waits for.
  void nudge(size_t index, Instant now);
  std::span<Slot> slots_of(size_t component) {
    return std::span(slots_).subspan(first_slot_[component], plan_.components[component].tasks);
  }
  /// Brings the run queues and the blocked times in line with a slot's state.
  void update(size_t index, Instant now);
  uint64_t backlog_of(const Slot& slot, Instant now) const;
  uint64_t look_at_backlog(size_t spout, Instant now);

  // In dataflow_orders.cpp.
  void pass_on_orders(const Slot& spout) const;
  void review_standing(size_t index, Instant now);
  void note_arrears(Instant now);

  // In dataflow_credit.cpp.
  void send_away(size_t sender, Envelope& envelope);
  void set_window(Slot& slot, size_t tuples) const;
  Allowance allowance_of(const Slot& slot) const;

  const Plan& plan_;
  Options options_;
  Pacing pacing_;
  Conductor conductor_{plan_};
  Orders orders_ = conductor_.orders();
  std::vector<Slot> slots_;
  std::vector<size_t> own_slots_;
  std::vector<Executor> executors_;
  /// By component.
  std::vector<size_t> first_slot_;
  std::vector<std::vector<ExecutorPlan>> ranges_;
  std::vector<Backlog> backlogs_;

  /// Messages on their hop, each with its receiver, in the order in which they arrive.
  std::deque<std::pair<size_t, Message>> in_flight_;
  std::deque<size_t> ready_;
  std::set<std::pair<Instant, size_t>> deadlines_;
  std::map<size_t, int> awaited_;
};

}  // namespace storm
