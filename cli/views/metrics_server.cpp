#include "cli/views/metrics_server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <future>

#include "cli/views/metrics.h"
#include "engine/base/errors.h"

namespace storm {

namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kServingThreads = 4;
/// The end of a run waits for open connections, so a silent client is not given long.
constexpr time_t kPatienceSeconds = 1;

/// In place of the library's SO_REUSEPORT, with which two runs would share a port and neither be told.
void allow_quick_restart(int socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

}  // namespace

MetricsServer::MetricsServer(uint16_t port, const RunStats& first)
    : server_(std::make_unique<httplib::Server>()) {
  publish(first);
  server_->set_socket_options(allow_quick_restart)
      .set_keep_alive_max_count(1)
      .set_keep_alive_timeout(kPatienceSeconds)
      .set_read_timeout(kPatienceSeconds)
      .set_write_timeout(kPatienceSeconds)
      .set_payload_max_length(0);
  server_->Get("/", [](const auto&, httplib::Response& response) { response.set_redirect("/metrics"); });
  server_->Get("/metrics", [this](const auto&, httplib::Response& response) {
    response.set_content(prometheus_text(*published()), "text/plain; version=0.0.4; charset=utf-8");
  });
  if (!server_->bind_to_port(kLoopback, port))
    throw RunError(fmt::format("cannot serve metrics on {}:{}: {}", kLoopback, port, system_message()));

  // The server misses a `stop` that comes before it listens. It asks for its threads once it does.
  const auto listening = std::make_shared<std::promise<void>>();
  const std::future<void> started = listening->get_future();
  server_->new_task_queue = [listening] {
    listening->set_value();
    return new httplib::ThreadPool(kServingThreads);
  };
  listener_ = std::thread([this] { server_->listen_after_bind(); });
  started.wait();
}

MetricsServer::~MetricsServer() {
  server_->stop();
  listener_.join();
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
