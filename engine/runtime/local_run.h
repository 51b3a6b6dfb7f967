#pragma once

#include <functional>
#include <optional>

#include "engine/runtime/environment.h"
#include "engine/stats/stats.h"

namespace storm {

struct LocalOptions {
  size_t threads = 1;
  /// The spouts stop after this long, or once this descriptor is readable, and the rest drains.
  std::optional<Duration> duration;
  std::optional<int> stop_fd;
  int stdout_fd = 1;
  Log log;
  /// If set, called a few times a second on the caller's thread.
  std::function<void(const ReadProgress&, Instant)> on_progress;
};

/// Runs a plan on this machine until its input ends, it is stopped or its stdout is closed. All results
/// are written when it returns. Throws a RunError if it cannot start or fails.
RunStats run_locally(const Plan& plan, const RunSettings& settings, const LocalOptions& options);

}  // namespace storm
