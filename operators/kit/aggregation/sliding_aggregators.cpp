#include <vector>

#include "operators/kit/aggregation/aggregator_kinds.h"

namespace storm {
namespace {

using namespace aggregators;

class SlidingCounts final : public SlidingAggregator {
 public:
  explicit SlidingCounts(const Computation& computation) : counts_(computation) {}

  void resize(size_t keys) override { counts_.resize(keys); }
  void enter(const Aggregator& pane, std::span<const uint32_t> ids) override { counts_.merge(pane, ids); }
  void leave(const Aggregator& pane, std::span<const uint32_t> ids) override {
    counts_.retract(static_cast<const Counts&>(pane), ids);
  }
  Value result(uint32_t id) const override { return counts_.result(id); }
  size_t bytes() const override { return counts_.bytes(); }

 private:
  Counts counts_;
};

// A Window is what one key has in the panes. It takes and gives back their States, and may use one of its own
// for a result.

/// For states that cannot be taken away. When the older panes have run out, each of the newer ones is merged
/// with those behind it, so a pane is merged twice in all.
template <typename State>
class TwoStacks {
 public:
  void enter(const State& pane, const Computation& computation) {
    newer_.push_back(&pane);
    of_newer_.merge(pane, computation);
  }

  void leave(const State& /*pane*/, const Computation& computation) {
    if (older_.empty()) {
      for (State behind; !newer_.empty(); newer_.pop_back()) {
        behind.merge(*newer_.back(), computation);
        older_.push_back(behind);
      }
      of_newer_ = State();
    }
    older_.pop_back();
  }

  Value result(const Computation& computation, State& merged) const {
    merged = of_newer_;
    if (!older_.empty()) merged.merge(older_.back(), computation);
    return merged.result(computation);
  }

  size_t extra_bytes() const { return older_.size() * sizeof(State) + newer_.size() * sizeof(void*); }

 private:
  /// The oldest last.
  std::vector<State> older_;
  std::vector<const State*> newer_;
  State of_newer_;
};

struct DistinctWindow : SlidingDistinctValues {
  void enter(const DistinctState& pane, const Computation& /*computation*/) { merge(pane); }
  void leave(const DistinctState& pane, const Computation& /*computation*/) { retract(pane); }
  Value result(const Computation& /*computation*/, DistinctState& /*merged*/) const {
    return Value::of_int(static_cast<int64_t>(count()));
  }
};

struct PercentileWindow : SlidingPercentiles {
  void enter(const PercentileState& pane, const Computation& /*computation*/) { merge(pane); }
  void leave(const PercentileState& pane, const Computation& /*computation*/) { retract(pane); }
  Value result(const Computation& computation, PercentileState& /*merged*/) const {
    return at(computation.percent);
  }
};

template <typename State, typename Window = TwoStacks<State>>
class WindowByKey final : public SlidingAggregator {
 public:
  explicit WindowByKey(const Computation& computation) : computation_(computation) {}

  void resize(size_t keys) override { windows_.resize(keys); }
  void enter(const Aggregator& pane, std::span<const uint32_t> ids) override {
    change(pane, ids, &Window::enter);
  }
  void leave(const Aggregator& pane, std::span<const uint32_t> ids) override {
    change(pane, ids, &Window::leave);
  }
  Value result(uint32_t id) const override { return windows_[id].result(computation_, merged_); }
  size_t bytes() const override { return windows_.size() * sizeof(Window) + extra_bytes_; }

 private:
  void change(const Aggregator& pane, std::span<const uint32_t> ids,
              void (Window::*apply)(const State&, const Computation&)) {
    for (size_t i = 0; i < ids.size(); ++i) {
      Window& window = windows_[ids[i]];
      extra_bytes_ -= window.extra_bytes();
      (window.*apply)(static_cast<const StateByKey<State>&>(pane).state(i), computation_);
      extra_bytes_ += window.extra_bytes();
    }
  }

  const Computation& computation_;
  std::vector<Window> windows_;
  size_t extra_bytes_ = 0;
  mutable State merged_;
};

}  // namespace

std::unique_ptr<SlidingAggregator> make_sliding_aggregator(const Computation& computation) {
  switch (computation.function) {
    case Function::Count:
    case Function::Weigh:
      return std::make_unique<SlidingCounts>(computation);
    case Function::Sum:
    case Function::Mean:
      return std::make_unique<WindowByKey<SumState>>(computation);
    case Function::Min:
      return std::make_unique<WindowByKey<ExtremeState<false>>>(computation);
    case Function::Max:
      return std::make_unique<WindowByKey<ExtremeState<true>>>(computation);
    case Function::Distinct:
      return std::make_unique<WindowByKey<DistinctState, DistinctWindow>>(computation);
    case Function::Deviation:
      return std::make_unique<WindowByKey<DeviationState>>(computation);
    case Function::MinBy:
    case Function::MaxBy:
      return std::make_unique<WindowByKey<PickState>>(computation);
    case Function::Percentile:
      break;
  }
  return std::make_unique<WindowByKey<PercentileState, PercentileWindow>>(computation);
}

}  // namespace storm
