#pragma once

#include <span>
#include <vector>

#include "engine/plan/plan.h"

namespace storm {

/// Measures what a tuple costs each bolt and those behind it, and so bounds queues and batches by time.
///
/// All that is under way must be worked off before a checkpoint or a stop. A fast bolt before a slow one
/// therefore gets a short queue too. Tasks are numbered within their component.
class Pacing {
 public:
  /// Unless `measures`, or if the topology sets the size of its queues, it bounds only the bytes of each.
  Pacing(const Plan& plan, bool measures, size_t threads);

  /// Follows the plan, or a copy of it with other executors.
  void place(const Plan& placed);

  /// Of a component whose tasks are not all in this process: what one does is taken for all.
  void go_by_one_task(size_t component) { paces_[component].weight = plan_.components[component].tasks; }
  /// Of a bolt in another: its `drain_seconds` there.
  void learn(size_t component, double drain_seconds);

  void count_sent(size_t component, size_t receiver, size_t tuples);
  /// Of a bolt's turn: the time that it took, and the tuples that it is now through with.
  void count_work(size_t component, size_t task, Duration time, uint64_t tuples);

  bool bounds_time() const { return bounds_; }
  /// How much longer the topology takes to drain for each tuple that the component is sent.
  double drain_seconds(size_t component) const { return paces_[component].drain_seconds; }
  /// For the queue of each task. At least 1.
  size_t queue_tuples(size_t component) const { return paces_[component].queue_tuples; }
  size_t queue_bytes(size_t component) const { return paces_[component].queue_bytes; }
  /// By stream: what each task may send at once. At least 1.
  std::span<const size_t> batch_rows(size_t component) const { return paces_[component].batch_rows; }

 private:
  struct Receiver {
    size_t component;
    double tuples;
    bool may_get_all;
  };

  struct Pace {
    // Recent sums, which all fade alike.
    double tuples = 0;
    std::vector<double> seconds_by_task;
    std::vector<Receiver> receivers;
    /// What is left of the tuples that each receiver is guessed to get.
    double guessed_tuples = 0;
    /// It is time to review the bounds when either has run out.
    double tuples_to_review = 0;
    double seconds_to_review = 0;

    size_t executors = 1;
    /// How many tasks each that is measured stands for.
    size_t weight = 1;
    bool is_learnt = false;
    double drain_seconds = 0;
    size_t queue_tuples = SIZE_MAX;
    size_t queue_bytes = 0;
    std::vector<size_t> batch_rows;

    void fade();
  };

  void review();
  void review_bolt(Pace& pace);

  const Plan& plan_;
  bool bounds_;
  /// In tuples.
  double guess_half_life_;
  std::vector<Pace> paces_;
  /// The most bolts in a row.
  size_t depth_ = 1;
};

}  // namespace storm
