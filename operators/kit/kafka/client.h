#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/units.h"
#include "operators/kit/kafka/endpoint.h"

namespace storm::kafka {

/// For how long the brokers may be silent before the user is told.
constexpr Duration kPatience = std::chrono::seconds(5);

/// As the library takes a timeout.
inline int in_milliseconds(Duration time) {
  return static_cast<int>(time / std::chrono::milliseconds(1));
}

/// A request that failed or got no answer.
struct RequestError : RunError {
  explicit RequestError(rd_kafka_resp_err_t the_code) : RunError(rd().err2str(the_code)), code(the_code) {}

  rd_kafka_resp_err_t code;
};

/// Throws a RequestError unless all went well.
void check(rd_kafka_resp_err_t code);

/// Whether it says that the topic or a partition does not exist. So does a broker whose metadata is stale.
bool says_unknown(rd_kafka_resp_err_t code);

/// A producer or consumer of one topic. It connects, and connects again, on threads of the library.
class Client {
 public:
  /// A message that was not delivered for such a reason. Its number is the opaque that it was produced with.
  struct Returned {
    uint64_t number;
    std::optional<std::string> key;
    std::string value;
  };

  /// What the library had to tell.
  struct News {
    uint64_t delivered = 0;
    std::vector<Returned> returned;
    /// Of the first other message that could not be.
    rd_kafka_resp_err_t undelivered = RD_KAFKA_RESP_ERR_NO_ERROR;
    bool all_brokers_down = false;
    bool login_refused = false;
    /// The client can no longer be used.
    bool fatal = false;
  };

  /// Keeps a reference to the endpoint.
  Client(rd_kafka_type_t type, const Endpoint& endpoint, const Properties& defaults, const Properties& fixed);

  const Endpoint& endpoint() const { return endpoint_; }
  rd_kafka_t* handle() const { return handle_.get(); }
  rd_kafka_topic_t* topic() const { return topic_.get(); }
  /// Where the news wait.
  rd_kafka_queue_t* main_queue() const { return main_queue_.get(); }

  /// Raised when something enters a queue that is `watch`ed and was empty.
  const Event& arrival() const { return arrival_; }
  void watch(rd_kafka_queue_t* queue);

  /// Waits for the first contact, and gives the number of partitions. Throws a RunError that names the cause.
  size_t reach_topic();
  /// Waits for the answer. Throws a RequestError.
  size_t count_partitions(Duration timeout) const;
  /// The topic's max.message.bytes. Waits for the answer; nothing if the brokers do not tell this user.
  std::optional<size_t> most_batch_bytes() const;
  /// The value of a property that is a number.
  size_t number_of(const char* property) const;
  /// Known once the topic has been reached.
  std::string cluster_id() const;

  // These are for one thread at a time.
  /// Does not wait.
  News take_news();
  /// What last went wrong with a connection, if anything has since this was last called, or else `otherwise`.
  std::string take_cause(const std::string& otherwise);

 private:
  void note_error(rd_kafka_event_t* event, News& news);

  const Endpoint& endpoint_;
  Event arrival_;
  Owned<rd_kafka_t> handle_;
  Owned<rd_kafka_topic_t> topic_;
  Owned<rd_kafka_queue_t> main_queue_;
  std::string cause_;
};

}  // namespace storm::kafka
