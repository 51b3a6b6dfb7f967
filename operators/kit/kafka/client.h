#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/errors.h"
#include "engine/base/file_descriptor.h"
#include "engine/base/units.h"
#include "operators/kit/kafka/endpoint.h"
#include "operators/kit/kafka/message.h"
#include "operators/kit/kafka/topics.h"

namespace storm::kafka {

/// For how long the brokers may be silent before the user is told.
constexpr Duration kPatience = std::chrono::seconds(5);

/// As the library takes a timeout.
inline int in_milliseconds(Duration time) {
  return static_cast<int>(time / std::chrono::milliseconds(1));
}

/// A request that failed or got no answer.
struct RequestError : RunError {
  explicit RequestError(rd_kafka_resp_err_t the_code, std::string the_topic = {})
      : RunError(rd().err2str(the_code)), code(the_code), topic(std::move(the_topic)) {}

  rd_kafka_resp_err_t code;
  /// The one that it is about, if that is known.
  std::string topic;
};

/// Throws a RequestError unless all went well.
void check(rd_kafka_resp_err_t code, const std::string& topic = {});

/// Whether it says that the topic or a partition does not exist. So does a broker whose metadata is stale.
bool says_unknown(rd_kafka_resp_err_t code);

/// A producer or a consumer. It connects, and connects again, on threads of the library.
class Client {
 public:
  enum class Role : uint8_t {
    Consumer,
    Producer,
    /// It is told of no single message, since its commit fails if any has.
    TransactionalProducer,
  };

  /// What the library had to tell.
  struct News {
    uint64_t delivered = 0;
    /// Those that were not because a broker did not know the topic, by the number that they were produced
    /// with.
    std::map<uint64_t, KeptMessage> returned;
    /// Of the first other message that could not be.
    rd_kafka_resp_err_t undelivered = RD_KAFKA_RESP_ERR_NO_ERROR;
    bool all_brokers_down = false;
    bool login_refused = false;
    /// The client can no longer be used.
    bool fatal = false;
  };

  /// Keeps a reference to the endpoint.
  Client(Role role, const Endpoint& endpoint, const Properties& defaults, const Properties& fixed);

  const Endpoint& endpoint() const { return endpoint_; }
  rd_kafka_t* handle() const { return handle_.get(); }
  /// It lasts as long as the client. Any thread may ask.
  rd_kafka_topic_t* topic(const std::string& name);
  /// Where the news wait.
  rd_kafka_queue_t* main_queue() const { return main_queue_.get(); }

  /// Raised when something enters a queue that is `watch`ed and was empty.
  const Event& arrival() const { return arrival_; }
  void watch(rd_kafka_queue_t* queue);

  /// Waits for the first contact, and gives what `partitions_of` does. Throws a RunError that names the
  /// cause.
  std::vector<TopicPartition> reach(const Topics& topics);
  /// In order. Waits for the answer. Throws a RequestError.
  std::vector<TopicPartition> partitions_of(const Topics& topics, Duration timeout);
  /// The topic's max.message.bytes. Waits for the answer; nothing if the brokers do not tell this user.
  std::optional<size_t> most_batch_bytes(const std::string& topic) const;
  /// The value of a property that is a number.
  size_t number_of(const char* property) const;
  /// Known once it has been reached.
  std::string cluster_id() const;
  /// Copies the message into the queue of a producer. Any thread may call it.
  rd_kafka_resp_err_t produce(rd_kafka_topic_t* topic, const Message& message, uint64_t number = 0) const;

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
  std::mutex topics_mutex_;
  std::map<std::string, Owned<rd_kafka_topic_t>> topics_;
  Owned<rd_kafka_queue_t> main_queue_;
  std::string cause_;
};

}  // namespace storm::kafka
