#include "operators/kit/kafka/producer.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/base/text.h"

namespace storm::kafka {
namespace {

constexpr Duration kResendPause = std::chrono::milliseconds(200);

/// The `max.message.bytes` of a topic, which limits a whole batch. One task asks for all.
struct TopicLimit {
  explicit TopicLimit(const Client& client) : bytes(client.most_batch_bytes()) {}

  std::optional<size_t> bytes;
};

size_t varint_bytes(size_t number) {
  return static_cast<size_t>(std::bit_width(2 * number + 1) + 6) / 7;
}

/// Of a batch that holds only this message, in Kafka's record format 2.
size_t batch_bytes(size_t key, size_t value) {
  constexpr size_t kBatchHeader = 61;
  // Its attributes, the distances of its time and offset, and the count of its headers.
  constexpr size_t kSingleBytes = 4;
  const size_t record = kSingleBytes + varint_bytes(key) + key + varint_bytes(value) + value;
  return kBatchHeader + varint_bytes(record) + record;
}

bool compresses(const Endpoint& endpoint) {
  return std::ranges::any_of(endpoint.properties, [](const auto& property) {
    return (property.first.ends_with("compression.codec") || property.first.ends_with("compression.type")) &&
           property.second != "none";
  });
}

}  // namespace

Properties producer_defaults() {
  return {// Retries then neither repeat nor reorder messages.
          {"enable.idempotence", "true"},
          // A key goes to the partition that Java's producers give it.
          {"partitioner", "murmur2_random"},
          {"queue.buffering.max.kbytes", "16384"}};
}

Producer::Producer(const Endpoint& endpoint, Context& context)
    : quoted_topic_(quote(endpoint.topic)), context_(context) {
  const auto connect = [&](const Properties& fixed) {
    client_ = std::make_unique<Client>(RD_KAFKA_PRODUCER, endpoint, producer_defaults(), fixed);
    client_->watch(client_->main_queue());
    client_->reach_topic();
  };
  connect({});
  const std::optional<size_t> limit = context.setup().shared<TopicLimit>(*client_)->bytes;
  if (!limit) return;
  if (!compresses(endpoint)) most_bytes_ = *limit;
  // The library neither asks for the limit nor splits a batch that is refused.
  if (*limit < client_->number_of("batch.size"))
    connect({{"batch.size", std::to_string(std::max<size_t>(*limit, 1))}});
}

Producer::Outcome Producer::send(std::optional<std::string_view> key, std::string_view value) {
  if (!returned_.empty()) return Outcome::NoRoom;
  if (batch_bytes(key.value_or("").size(), value.size()) > most_bytes_) return Outcome::TooLargeForTopic;
  const rd_kafka_resp_err_t code = produce(++last_number_, key, value);
  if (code == RD_KAFKA_RESP_ERR_NO_ERROR) return Outcome::Taken;
  if (code == RD_KAFKA_RESP_ERR__QUEUE_FULL)
    return in_flight_ > 0 ? Outcome::NoRoom : Outcome::TooLargeForQueue;
  if (code == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE) return Outcome::TooLargeForClient;
  if (!says_unknown(code)) {
    take_reports();
    fail(rd().err2str(code));
  }
  keep_returned({last_number_, std::optional<std::string>(key), std::string(value)});
  return Outcome::Taken;
}

rd_kafka_resp_err_t Producer::produce(uint64_t number, std::optional<std::string_view> key,
                                      std::string_view value) {
  if (in_flight_ == 0) heard_at_ = context_.now();
  if (rd().produce(client_->topic(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY,
                   const_cast<char*>(value.data()), value.size(), key ? key->data() : nullptr,
                   key ? key->size() : 0, std::bit_cast<void*>(number)) != 0)
    return rd().last_error();
  ++in_flight_;
  return RD_KAFKA_RESP_ERR_NO_ERROR;
}

void Producer::keep_returned(Client::Returned message) {
  resend_at_ = context_.now() + kResendPause;
  const uint64_t number = message.number;
  returned_.emplace(number, std::move(message));
}

void Producer::resend() {
  if (!unknown_since_) unknown_since_ = context_.now();
  if (context_.now() - *unknown_since_ >= 2 * kPatience) fail("it has been deleted");
  resend_at_ = context_.now() + kResendPause;
  for (; !returned_.empty(); returned_.erase(returned_.begin())) {
    const Client::Returned& message = returned_.begin()->second;
    const rd_kafka_resp_err_t code = produce(message.number, message.key, message.value);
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
    if (std::exchange(stalled_, false)) context_.log(fmt::format("the topic {} is back", quoted_topic_));
  } else if (in_flight_ > 0 && alarm().value_or(Instant::max()) <= context_.now()) {
    stalled_ = true;
    context_.log(
        fmt::format("waiting for the topic {}: {}", quoted_topic_, client_->take_cause("no answer")));
  }
  for (Client::Returned& message : news.returned) keep_returned(std::move(message));
  if (in_flight_ == 0 && !returned_.empty() && context_.now() >= resend_at_) resend();
}

void Producer::fail(std::string_view cause) const {
  throw RunError(fmt::format("{} cannot deliver its rows to the topic {}: {}", quote(context_.component_id()),
                             quoted_topic_, cause));
}

}  // namespace storm::kafka
