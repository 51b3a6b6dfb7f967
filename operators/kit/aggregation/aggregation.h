#pragma once

#include <optional>
#include <vector>

#include "engine/api/planning.h"
#include "operators/kit/aggregation/aggregators.h"
#include "operators/kit/state/window_option.h"

namespace storm {

/// Totals by key, for the whole input or by window: what `counter` and `aggregate` have in common.
struct Aggregation {
  enum class Feed : uint8_t {
    Tuples,
    /// From a combiner: the bounds of a pane if there are windows, the key, each computation's saved state,
    /// and the number of tuples behind it if they may be late.
    Partials,
    Signals,
  };

  std::vector<FieldRef> by;
  std::vector<Computation> computations;
  /// Each task emits only the keys with the largest first results, which must be counts.
  std::optional<size_t> top;

  // The rest is filled in by plan_aggregation.
  std::optional<WindowPlan> window;
  /// It has no windows of its own, and works inside those of its input.
  bool inherits_windows = false;
  /// By input. With `action`, filled in by read_inputs.
  std::vector<Feed> feeds;
  /// Of the signals.
  FieldRef action;

  void read_inputs(const Planning& planning);
  Keying keying() const;
  bool windowed() const { return window || inherits_windows; }
  bool may_be_late() const { return window && window->spec.lag; }
};

/// The bolt, with its combiner, of a bolt that has the option `window`.
BoltPlan plan_aggregation(const Planning& planning, Aggregation aggregation);

BoltFactory aggregating_tasks(Aggregation aggregation);
BoltFactory combining_tasks(Aggregation aggregation);

/// Whether any of these signals says to forget all totals.
bool clears_totals(const Rows& signals, const FieldRef& action);

}  // namespace storm
