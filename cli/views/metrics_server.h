#pragma once

#include <memory>
#include <mutex>
#include <thread>

#include "engine/stats/stats.h"

namespace httplib {
class Server;
}

namespace storm {

/// Answers GET /metrics on a port of loopback, from threads of its own, for as long as it lives.
class MetricsServer {
 public:
  /// Throws a RunError if the port cannot be had.
  MetricsServer(uint16_t port, const RunStats& first);
  ~MetricsServer();

  /// Replaces the figures that are served.
  void publish(const RunStats& stats);

 private:
  std::shared_ptr<const RunStats> published();

  std::mutex mutex_;
  std::shared_ptr<const RunStats> stats_;
  std::unique_ptr<httplib::Server> server_;
  std::thread listener_;
};

}  // namespace storm
