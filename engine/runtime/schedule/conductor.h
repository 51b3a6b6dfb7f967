#pragma once

#include <compare>
#include <set>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

struct TaskAddress {
  size_t component = 0;
  size_t task = 0;

  auto operator<=>(const TaskAddress&) const = default;
};

/// Where a task stands, as far as that concerns the whole run.
struct Standing {
  /// The last one that it has stopped at.
  uint64_t barrier = 0;
  /// Of a spout: it has read all, and waits to be let end.
  bool awaits_end = false;
  bool ended = false;
  /// The spouts with `after` that need wait for this task no longer.
  std::vector<size_t> opened_gates;
};

/// What holds for all tasks of a run. Later orders say all that earlier ones did.
struct Orders {
  struct ForSpout {
    /// The spout that it starts after has been processed.
    bool is_released = false;
    /// It is to wait at the end of its input.
    bool holds_end = false;
  };

  /// Tasks stop at `barrier`, and stand still until `lifted` has reached it.
  uint64_t barrier = 0;
  uint64_t lifted = 0;
  /// Spouts are to give nothing new, so that the rest drains.
  bool stopping = false;
  /// By component.
  std::vector<ForSpout> spouts;
};

/// By component: whether a spout with `after` waits for its tasks.
std::vector<bool> gatekeepers_of(const Plan& plan, size_t spout);

/// Makes the orders of a run from the standings of its tasks, wherever those run.
class Conductor {
 public:
  explicit Conductor(const Plan& plan);

  const Orders& orders() const { return orders_; }
  /// True if that changes the orders.
  bool note(TaskAddress address, const Standing& standing);

  bool done() const { return unfinished_ == 0; }
  /// Whether some spout has yet to end.
  bool is_reading() const;
  void stop_spouts();

  /// Has every task stop once all that the spouts have given so far has gone through it.
  void raise_barrier();
  /// They all have, or have ended. Until the barrier is lifted, none is at work and no row is on its way.
  bool at_barrier() const { return frozen_ > 0 && frozen_ == unfinished_; }
  void lift_barrier();

  /// Before the first turn: the last spouts to reach the end of their input are to wait there for a barrier.
  void hold_last_end();
  bool awaits_last_barrier() const { return awaits_last_barrier_; }
  /// At that barrier.
  void let_all_end();
  /// Whether the run goes on only once a barrier is raised or lifted.
  bool awaits_driver() const { return is_raised() ? at_barrier() : awaits_last_barrier_; }

 private:
  struct Gate {
    size_t spout;
    std::set<TaskAddress> waiting_for;
  };

  bool is_raised() const { return orders_.barrier > orders_.lifted; }
  bool open_gates(TaskAddress address, const Standing& standing);
  bool settle_ends();

  const Plan& plan_;
  Orders orders_;
  /// By component and task.
  std::vector<std::vector<Standing>> standings_;
  std::vector<Gate> gates_;
  size_t unfinished_ = 0;
  /// Those that stand at the barrier.
  size_t frozen_ = 0;
  bool awaits_last_barrier_ = false;
};

}  // namespace storm
