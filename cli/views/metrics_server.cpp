#include "cli/views/metrics_server.h"

#include <fmt/core.h>

#include "cli/views/metrics.h"
#include "engine/data/errors.h"

namespace storm {

MetricsServer::MetricsServer(uint16_t port, const RunStats& first) {
  publish(first);
  try {
    server_ = serve_page(port, {"/metrics", "text/plain; version=0.0.4; charset=utf-8",
                                [this] { return prometheus_text(*published()); }});
  } catch (const std::system_error& error) {
    throw RunError(fmt::format("cannot serve metrics on {}:{}: {}", kLoopback, port, error.what()));
  }
}

void MetricsServer::publish(const RunStats& stats) {
  std::shared_ptr<const RunStats> copy = std::make_shared<RunStats>(stats);
  const std::scoped_lock lock(mutex_);
  stats_.swap(copy);
}

std::shared_ptr<const RunStats> MetricsServer::published() {
  const std::scoped_lock lock(mutex_);
  return stats_;
}

}  // namespace storm
