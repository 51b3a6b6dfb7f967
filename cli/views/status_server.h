#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/stats/stats.h"
#include "engine/stats/status.h"

namespace httplib {
class Server;
}

namespace storm {

struct ListenAddress {
  std::string host;
  uint16_t port = 0;

  /// `HOST:PORT`, with an IPv6 address in brackets. Throws a UsageError.
  static ListenAddress parse(const std::string& text);
  std::string text() const;
};

/// Answers GET requests for the state of a run, from threads of its own, for as long as it lives.
class StatusServer {
 public:
  enum class Pages : uint8_t { Metrics, All };

  /// Throws a RunError if the address cannot be had.
  StatusServer(const ListenAddress& address, Pages pages, const Plan& plan);
  ~StatusServer();

  /// These replace what is served.
  void publish(const RunStats& stats);
  void publish(const RunStatus& status);

 private:
  struct Published {
    std::shared_ptr<const RunStats> stats;
    std::shared_ptr<const RunStatus> status;
    std::chrono::steady_clock::time_point status_time;

    /// On the run's clock. It goes on even if the run has hung.
    Instant now() const { return status->taken + (std::chrono::steady_clock::now() - status_time); }
  };

  void add_pages(Pages pages);
  Published published();

  std::mutex mutex_;
  Published published_;
  std::unique_ptr<httplib::Server> server_;
  std::thread listener_;
};

}  // namespace storm
