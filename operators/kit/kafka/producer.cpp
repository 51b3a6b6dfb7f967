#include "operators/kit/kafka/producer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/base/text.h"

namespace storm::kafka {
namespace {

constexpr Duration kResendPause = std::chrono::milliseconds(200);

/// The `max.message.bytes` of a topic, which limits a whole batch. One task asks for all.
struct TopicLimit {
  TopicLimit(const Client& client, const std::string& topic) : bytes(client.most_batch_bytes(topic)) {}

  std::optional<size_t> bytes;
};

}  // namespace

Producer::Producer(const Target& target, Context& context)
    : quoted_topic_(quote(target.topic)), context_(context) {
  const auto connect = [&](const Properties& fixed) {
    client_ = std::make_unique<Client>(Client::Role::Producer, target.endpoint, producer_defaults(), fixed);
    client_->watch(client_->main_queue());
    client_->reach({{target.topic}});
    topic_ = client_->topic(target.topic);
  };
  connect({});
  const std::optional<size_t> limit = context.setup().shared<TopicLimit>(*client_, target.topic)->bytes;
  most_bytes_ = target.most_bytes(limit);
  // The library neither asks for the limit nor splits a batch that is refused.
  if (limit && *limit < client_->number_of("batch.size"))
    connect({{"batch.size", std::to_string(std::max<size_t>(*limit, 1))}});
}

Sender::Outcome Producer::send(const Message& message) {
  if (!returned_.empty()) return Outcome::NoRoom;
  if (message.batch_bytes() > most_bytes_) return Outcome::TooLargeForTopic;
  const rd_kafka_resp_err_t code = produce(++last_number_, message);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) return Outcome::Taken;
  if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL)
    return in_flight_ > 0 ? Outcome::NoRoom : Outcome::TooLargeForQueue;
  if (code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) return Outcome::TooLargeForClient;
  if (!says_unknown(code)) {
    take_reports();
    fail(rd().err2str(code));
  }
  returned_.try_emplace(last_number_, message);
  resend_at_ = context_.now() + kResendPause;
  return Outcome::Taken;
}

rd_kafka_resp_err_t Producer::produce(uint64_t number, const Message& message) {
  if (in_flight_ == 0) heard_at_ = context_.now();
  const rd_kafka_resp_err_t code = client_->produce(topic_, message, number);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) ++in_flight_;
  return code;
}

Coroutine Producer::until_fewer_than(uint64_t count) {
  while (undelivered() >= count) {
    take_reports();
    if (undelivered() < count) break;
    const Pause pause{Pause::Reason::Blocked, alarm(), awaited()};
    co_await pause;
  }
}

void Producer::resend() {
  if (!unknown_since_) unknown_since_ = context_.now();
  if (context_.now() - *unknown_since_ >= 2 * kPatience) fail("it has been deleted");
  resend_at_ = context_.now() + kResendPause;
  for (; !returned_.empty(); returned_.erase(returned_.begin())) {
    const rd_kafka_resp_err_t code = produce(returned_.begin()->first, returned_.begin()->second.view());
    if (says_unknown(code) || code == RD_KAFKA_RESP_ERR__QUEUE_FULL) return;
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR) fail(rd().err2str(code));
  }
}

std::optional<Instant> Producer::alarm() const {
  if (in_flight_ == 0) return returned_.empty() ? std::nullopt : std::optional(resend_at_);
  return stalled_ ? std::nullopt : std::optional(heard_at_ + kPatience);
}

void Producer::take_reports() {
  client_->arrival().lower();
  Client::News news = client_->take_news();
  in_flight_ -= news.delivered + news.returned.size();
  if (news.fatal) fail(client_->take_cause("the producer has failed"));
  if (news.undelivered == RD_KAFKA_RESP_ERR__MSG_TIMED_OUT)
    fail("the time of the property message.timeout.ms has run out");
  if (news.undelivered == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) {
    fail(fmt::format("{}; a row, or the property batch.size, is above the topic's max.message.bytes",
                     rd().err2str(news.undelivered)));
  }
  if (news.undelivered != RD_KAFKA_RESP_ERR_NO_ERROR) fail(rd().err2str(news.undelivered));
  if (news.delivered > 0) {
    heard_at_ = context_.now();
    unknown_since_.reset();
    if (std::exchange(stalled_, false))
      context_.report_broker(true, fmt::format("the topic {} is back", quoted_topic_));
  } else if (in_flight_ > 0 && alarm().value_or(Instant::max()) <= context_.now()) {
    stalled_ = true;
    context_.report_broker(
        false, fmt::format("waiting for the topic {}: {}", quoted_topic_, client_->take_cause("no answer")));
  }
  if (!news.returned.empty()) resend_at_ = context_.now() + kResendPause;
  returned_.merge(news.returned);
  if (in_flight_ == 0 && !returned_.empty() && context_.now() >= resend_at_) resend();
}

void Producer::fail(std::string_view cause) const {
  throw RunError(fmt::format("{} cannot deliver its rows to the topic {}: {}", quote(context_.component_id()),
                             quoted_topic_, cause));
}

}  // namespace storm::kafka
