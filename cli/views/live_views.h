#pragma once

#include <optional>

#include "cli/views/metrics_server.h"
#include "cli/views/status_area.h"
#include "cli/views/watch.h"
#include "engine/plan/plan.h"

namespace storm {

/// The views of a run in progress that the command line asks for: `--watch` and `--metrics-port`.
class LiveViews {
 public:
  /// Throws a RunError if the port cannot be had.
  LiveViews(bool watch, std::optional<uint16_t> metrics_port, bool simulated, const Plan& plan,
            StatusArea& status);

  bool any() const { return watching_ || metrics_; }
  /// Takes the stats at the end of an interval.
  void update(const RunStats& stats);
  /// Leaves the table of the last interval on stderr.
  void finish(const RunStats& stats);

 private:
  StatusArea& status_;
  bool watching_;
  bool in_place_ = can_redraw_stderr();
  Throttle tables_;
  std::optional<MetricsServer> metrics_;
};

}  // namespace storm
