#pragma once

#include <memory>
#include <mutex>

#include "cli/http/page_server.h"
#include "engine/stats/stats.h"

namespace storm {

/// Answers GET /metrics on a port of loopback, for as long as it lives.
class MetricsServer {
 public:
  /// Throws a RunError if the port cannot be had.
  MetricsServer(uint16_t port, const RunStats& first);

  /// Replaces the figures that are served.
  void publish(const RunStats& stats);

 private:
  std::shared_ptr<const RunStats> published();

  std::mutex mutex_;
  std::shared_ptr<const RunStats> stats_;
  /// Last, so that it stops before what it reads is gone.
  std::unique_ptr<PageServer> server_;
};

}  // namespace storm
