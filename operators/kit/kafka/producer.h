#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/api/context.h"
#include "operators/kit/kafka/client.h"

namespace storm::kafka {

/// What a producer has unless the properties say otherwise.
Properties producer_defaults();

/// Delivers one task's messages in order, and waits for nothing once it is made. What it cannot deliver is a
/// RunError.
class Producer {
 public:
  enum class Outcome : uint8_t { Taken, NoRoom, TooLargeForQueue, TooLargeForClient, TooLargeForTopic };

  /// Keeps a reference to the endpoint.
  Producer(const Endpoint& endpoint, Context& context);

  /// It has room again once fewer messages are undelivered.
  Outcome send(std::optional<std::string_view> key, std::string_view value);
  uint64_t undelivered() const { return in_flight_ + returned_.size(); }

  /// To be called at the alarm, and when the descriptor is readable.
  void take_reports();
  std::optional<Instant> alarm() const;
  int fd() const { return client_->arrival().fd(); }

 private:
  rd_kafka_resp_err_t produce(uint64_t number, std::optional<std::string_view> key, std::string_view value);
  void keep_returned(Client::Returned message);
  void resend();
  [[noreturn]] void fail(std::string_view cause) const;

  std::string quoted_topic_;
  Context& context_;
  std::unique_ptr<Client> client_;
  /// The topic's max.message.bytes, if that is known and messages are not compressed to fit it.
  size_t most_bytes_ = SIZE_MAX;
  uint64_t last_number_ = 0;
  uint64_t in_flight_ = 0;
  /// Since when those have had no report; and whether the user has been told of that.
  Instant heard_at_{};
  bool stalled_ = false;
  /// By their number: those that came back because a broker did not know the topic, as one that has just
  /// started may not. They go again once no other is in flight.
  std::map<uint64_t, Client::Returned> returned_;
  std::optional<Instant> unknown_since_;
  Instant resend_at_{};
};

}  // namespace storm::kafka
