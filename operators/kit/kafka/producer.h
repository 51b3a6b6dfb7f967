#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "engine/api/context.h"
#include "operators/kit/kafka/sender.h"

namespace storm::kafka {

/// Delivers each message at least once.
class Producer final : public Sender {
 public:
  /// Keeps a reference to the target.
  Producer(const Target& target, Context& context);

  Outcome send(const Message& message) override;
  Coroutine room() override { return until_fewer_than(undelivered()); }
  bool holds_messages() const override { return undelivered() > 0; }
  Coroutine drain() override { return until_fewer_than(1); }

  std::optional<Instant> alarm() const override;
  std::optional<int> awaited() const override { return client_->arrival().fd(); }
  void wake() override { take_reports(); }

 private:
  uint64_t undelivered() const { return in_flight_ + returned_.size(); }
  Coroutine until_fewer_than(uint64_t count);
  void take_reports();
  rd_kafka_resp_err_t produce(uint64_t number, const Message& message);
  void resend();
  [[noreturn]] void fail(std::string_view cause) const;

  std::string quoted_topic_;
  Context& context_;
  std::unique_ptr<Client> client_;
  rd_kafka_topic_t* topic_ = nullptr;
  size_t most_bytes_ = SIZE_MAX;
  uint64_t last_number_ = 0;
  uint64_t in_flight_ = 0;
  /// Since when those have had no report; and whether the user has been told of that.
  Instant heard_at_{};
  bool stalled_ = false;
  /// By their number: those that came back because a broker did not know the topic, as one that has just
  /// started may not. They go again once no other is in flight.
  std::map<uint64_t, KeptMessage> returned_;
  std::optional<Instant> unknown_since_;
  Instant resend_at_{};
};

}  // namespace storm::kafka
