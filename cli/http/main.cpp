// The module that page_server.cpp loads. It can use nothing else of storm-run.

#include <httplib.h>

#include <future>
#include <system_error>
#include <thread>

#include "cli/http/page_server.h"

namespace storm {
namespace {

constexpr size_t kThreads = 4;
/// The end of a run waits for open connections, so a silent client is not given long.
constexpr time_t kPatienceSeconds = 1;

/// In place of the library's SO_REUSEPORT, with which two runs would share a port and neither be told.
void allow_quick_restart(int socket) {
  const int yes = 1;
  setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
}

class HttplibServer final : public PageServer {
 public:
  HttplibServer(uint16_t port, const Page& page) {
    server_.set_socket_options(allow_quick_restart)
        .set_keep_alive_max_count(1)
        .set_keep_alive_timeout(kPatienceSeconds)
        .set_read_timeout(kPatienceSeconds)
        .set_write_timeout(kPatienceSeconds)
        .set_payload_max_length(0);
    server_.Get("/", [page](const auto&, httplib::Response& response) { response.set_redirect(page.path); });
    server_.Get(page.path, [page](const auto&, httplib::Response& response) {
      response.set_content(page.content(), page.content_type);
    });
    if (!server_.bind_to_port(kLoopback, port)) throw std::system_error(errno, std::generic_category());

    // The server misses a `stop` that comes before it listens. It asks for its threads once it does.
    const std::future<void> started = listening_.get_future();
    server_.new_task_queue = [this] {
      listening_.set_value();
      return new httplib::ThreadPool(kThreads);
    };
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    started.wait();
  }

  ~HttplibServer() override {
    server_.stop();
    listener_.join();
  }

 private:
  httplib::Server server_;
  std::promise<void> listening_;
  std::thread listener_;
};

}  // namespace

PageServer* storm_new_page_server(uint16_t port, const Page& page) {
  return new HttplibServer(port, page);
}

}  // namespace storm
