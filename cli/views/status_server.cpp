#include "cli/views/status_server.h"

#include <fmt/core.h>
#include <httplib.h>

#include <charconv>
#include <future>

#include "cli/views/metrics.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {

namespace {

constexpr size_t kServingThreads = 4;
/// The end of a run waits for open connections, so a silent client is not given long.
constexpr time_t kPatienceSeconds = 1;

/// In place of the library's SO_REUSEPORT, with which two runs would share a port and neither be told.
void allow_quick_restart(int socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

}  // namespace

ListenAddress ListenAddress::parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  ListenAddress address{text.substr(0, colon == std::string::npos ? 0 : colon)};
  const bool in_brackets = address.host.starts_with('[') && address.host.ends_with(']');
  if (in_brackets) address.host = address.host.substr(1, address.host.size() - 2);
  const char* end = text.data() + text.size();
  if (address.host.empty() || !has_only_letters_digits_and(in_brackets ? ":.%" : ".-_", address.host) ||
      std::from_chars(&text[colon + 1], end, address.port).ptr != end || address.port == 0) {
    throw UsageError(fmt::format(
        "--listen takes HOST:PORT, such as 127.0.0.1:9464, or 0.0.0.0:9464 for all addresses, not {}",
        quote(text)));
  }
  return address;
}

std::string ListenAddress::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

StatusServer::StatusServer(const ListenAddress& address, Pages pages, const Plan& plan)
    : server_(std::make_unique<httplib::Server>()) {
  publish(stats_at_start(plan));
  publish(RunStatus(plan));
  server_->set_socket_options(allow_quick_restart)
      .set_keep_alive_max_count(1)
      .set_keep_alive_timeout(kPatienceSeconds)
      .set_read_timeout(kPatienceSeconds)
      .set_write_timeout(kPatienceSeconds)
      .set_payload_max_length(0);
  add_pages(pages);
  errno = 0;
  if (!server_->bind_to_port(address.host, address.port)) {
    const bool is_of_socket =
        errno == EADDRINUSE || errno == EADDRNOTAVAIL || errno == EACCES || errno == EAFNOSUPPORT;
    throw RunError(fmt::format("cannot {} on {}: {}", pages == Pages::All ? "listen" : "serve metrics",
                               address.text(),
                               is_of_socket ? system_message() : "this machine has no such address"));
  }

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

StatusServer::~StatusServer() {
  server_->stop();
  listener_.join();
}

void StatusServer::add_pages(Pages pages) {
  server_->Get("/", [pages](const auto&, httplib::Response& response) {
    response.set_redirect(pages == Pages::All ? "/status" : "/metrics");
  });
  server_->Get("/metrics", [this](const auto&, httplib::Response& response) {
    const Published latest = published();
    response.set_content(prometheus_text(*latest.stats) + prometheus_text(*latest.status, latest.now()),
                         "text/plain; version=0.0.4; charset=utf-8");
  });
  if (pages != Pages::All) return;
  server_->Get("/status", [this](const auto&, httplib::Response& response) {
    const Published latest = published();
    response.set_content(latest.status->json(latest.now()), "application/json");
  });
  server_->Get("/healthz", [this](const auto&, httplib::Response& response) {
    const Published latest = published();
    const std::optional<std::string> problem = latest.status->problem(latest.now());
    response.status = problem ? 503 : 200;
    response.set_content(problem.value_or("ok") + "\n", "text/plain; charset=utf-8");
  });
}

void StatusServer::publish(const RunStats& stats) {
  std::shared_ptr<const RunStats> copy = std::make_shared<RunStats>(stats);
  const std::scoped_lock lock(mutex_);
  published_.stats.swap(copy);
}

void StatusServer::publish(const RunStatus& status) {
  std::shared_ptr<const RunStatus> copy = std::make_shared<RunStatus>(status);
  const std::scoped_lock lock(mutex_);
  published_.status.swap(copy);
  published_.status_time = std::chrono::steady_clock::now();
}

StatusServer::Published StatusServer::published() {
  const std::scoped_lock lock(mutex_);
  return published_;
}

}  // namespace storm
