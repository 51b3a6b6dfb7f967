#pragma once

#include "cli/views/status_area.h"
#include "cli/views/watch.h"
#include "engine/plan/plan.h"

namespace storm {

/// Shows the tables of `--watch` on stderr.
class WatchView {
 public:
  WatchView(bool simulated, const Plan& plan, StatusArea& status);

  /// Takes the stats at the end of an interval.
  void update(const RunStats& stats);
  /// Leaves the table of the last interval on stderr.
  void finish(const RunStats& stats);

 private:
  StatusArea& status_;
  bool in_place_ = can_redraw_stderr();
  Throttle tables_;
};

}  // namespace storm
