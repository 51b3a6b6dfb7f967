#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace storm {

/// The one address that is served on.
constexpr const char* kLoopback = "127.0.0.1";

struct Page {
  std::string path;
  std::string content_type;
  /// Called for each request, on any thread.
  std::function<std::string()> content;
};

/// Answers requests from threads of its own, for as long as it lives.
class PageServer {
 public:
  virtual ~PageServer() = default;
};

/// Throws a std::system_error if the port cannot be had.
std::unique_ptr<PageServer> serve_page(uint16_t port, const Page& page);

/// What serve_page calls in the module that main.cpp is built into. The caller owns the result.
extern "C" PageServer* storm_new_page_server(uint16_t port, const Page& page);

}  // namespace storm
