#include "operators/kit/kafka/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <span>
#include <thread>
#include <utility>

#include "engine/base/text.h"

namespace storm::kafka {
namespace {

using namespace std::literals;

constexpr Duration kFirstAttempt = 200ms;
constexpr Duration kLongestFirstContact = 10s;
/// All brokers are also said to be down when only the first of a name's addresses has refused.
constexpr Duration kLongestRefusal = 3s;
/// A broker that has just started, or has yet to hear of a new topic, says that there is none.
constexpr int kMostDenials = 10;

rd_kafka_vu_t field_of(rd_kafka_vtype_t type, Bytes bytes) {
  // Only null has no address.
  const char* data = !bytes ? nullptr : bytes->empty() ? "" : bytes->data();
  return {type, {.mem = {const_cast<char*>(data), bytes.value_or("").size()}}};
}

}  // namespace

bool says_unknown(rd_kafka_resp_err_t code) {
  return code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART || code == RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC ||
         code == RD_KAFKA_RESP_ERR__UNKNOWN_PARTITION;
}

void check(rd_kafka_resp_err_t code, const std::string& topic) {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw RequestError(code, topic);
}

Client::Client(Role role, const Endpoint& endpoint, const Properties& defaults, const Properties& fixed)
    : endpoint_(endpoint) {
  Owned<rd_kafka_conf_t> conf = endpoint.configure(defaults, fixed);
  // The library would write to stderr by itself. What matters also comes as an error.
  rd().conf_set_log_cb(conf.get(), nullptr);
  rd().conf_set_events(conf.get(), RD_KAFKA_EVENT_ERROR | (role == Role::Producer ? RD_KAFKA_EVENT_DR : 0));
  const rd_kafka_type_t type = role == Role::Consumer ? RD_KAFKA_CONSUMER : RD_KAFKA_PRODUCER;
  std::array<char, 512> words{};
  handle_.reset(rd().new_client(type, conf.get(), words.data(), words.size()));
  if (!handle_) throw RunError("librdkafka refuses its properties: " + endpoint.shown(words.data()));
  [[maybe_unused]] const rd_kafka_conf_t* now_the_clients = conf.release();
  main_queue_.reset(rd().queue_get_main(handle()));
}

rd_kafka_topic_t* Client::topic(const std::string& name) {
  const std::scoped_lock lock(topics_mutex_);
  Owned<rd_kafka_topic_t>& topic = topics_[name];
  if (!topic) topic.reset(rd().topic_new(handle(), name.c_str(), nullptr));
  if (!topic)
    throw RunError(fmt::format("librdkafka refuses its properties: {}", rd().err2str(rd().last_error())));
  return topic.get();
}

void Client::watch(rd_kafka_queue_t* queue) {
  rd().queue_cb_event_enable(
      queue, [](rd_kafka_t* /*client*/, void* event) { static_cast<Event*>(event)->raise(); }, &arrival_);
}

std::vector<TopicPartition> Client::reach(const Topics& topics) {
  const std::string brokers = printable(endpoint_.brokers);
  const auto start = std::chrono::steady_clock::now();
  Duration limit = kLongestFirstContact;
  int denials = 0;
  // A request does not end when a connection fails, so it is given little time at first.
  for (Duration attempt = kFirstAttempt;; attempt = std::min(2 * attempt, limit)) {
    const auto begun = std::chrono::steady_clock::now();
    const Duration left = limit - (begun - start);
    if (left < kFirstAttempt) break;
    try {
      // Topics never shrink, so of two answers the greater is not stale.
      std::vector<TopicPartition> first = partitions_of(topics, std::min(attempt, left));
      std::vector<TopicPartition> second = partitions_of(topics, std::min(attempt, left));
      if (first.empty() && second.empty()) throw RequestError(RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART);
      return first.size() > second.size() ? first : second;
    } catch (const RequestError& error) {
      const bool is_unknown = error.code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
      if (is_unknown && ++denials == kMostDenials) {
        throw RunError(topics.pattern
                           ? fmt::format("{} has none of {}", brokers, topics.describe())
                           : fmt::format("there is no topic {} at {}", quote(error.topic), brokers));
      }
      // Codes below 0 are the library's own, and the others a broker's answer.
      if (error.code > 0 && !is_unknown && error.code != RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE)
        throw RunError(fmt::format("cannot use the topic {}: {}", quote(error.topic), error.what()));
      std::this_thread::sleep_until(begun + kFirstAttempt);
    }
    const News news = take_news();
    if (news.login_refused) throw RunError(fmt::format("cannot log in to Kafka at {}: {}", brokers, cause_));
    if (news.all_brokers_down) limit = kLongestRefusal;
  }
  throw RunError(fmt::format("cannot reach Kafka at {}: {}", brokers,
                             take_cause("no answer within " + format_duration(limit))));
}

std::vector<TopicPartition> Client::partitions_of(const Topics& topics, Duration timeout) {
  std::vector<TopicPartition> partitions;
  const auto ask = [&](rd_kafka_topic_t* only, const std::string& name) {
    const rd_kafka_metadata_t* answer = nullptr;
    check(rd().metadata(handle(), only == nullptr ? 1 : 0, only, &answer, in_milliseconds(timeout)), name);
    const Owned<const rd_kafka_metadata_t> metadata(answer);
    if (only != nullptr && metadata->topic_cnt != 1)
      throw RequestError(RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART, name);
    for (const rd_kafka_metadata_topic_t& one :
         std::span(metadata->topics, static_cast<size_t>(metadata->topic_cnt))) {
      if (!topics.matches(one.topic)) continue;
      check(one.err, one.topic);
      for (int32_t partition = 0; partition < one.partition_cnt; ++partition)
        partitions.push_back({one.topic, partition});
    }
  };
  if (topics.pattern) ask(nullptr, "");
  for (const std::string& name : topics.names) ask(topic(name), name);
  std::ranges::sort(partitions);
  return partitions;
}

rd_kafka_resp_err_t Client::produce(rd_kafka_topic_t* topic, const Message& message, uint64_t number) const {
  thread_local std::vector<rd_kafka_vu_t> fields;
  fields = {{RD_KAFKA_VTYPE_RKT, {.rkt = topic}},
            {RD_KAFKA_VTYPE_MSGFLAGS, {.i = RD_KAFKA_MSG_F_COPY}},
            {RD_KAFKA_VTYPE_OPAQUE, {.ptr = std::bit_cast<void*>(number)}},
            {RD_KAFKA_VTYPE_TIMESTAMP, {.i64 = message.timestamp}},
            field_of(RD_KAFKA_VTYPE_KEY, message.key),
            field_of(RD_KAFKA_VTYPE_VALUE, message.value)};
  for (const auto& [name, value] : message.headers) {
    fields.push_back(
        {RD_KAFKA_VTYPE_HEADER,
         {.header = {name.c_str(), value ? value->data() : nullptr, value ? std::ssize(*value) : 0}}});
  }
  const Owned<rd_kafka_error_t> error(rd().produceva(handle(), fields.data(), fields.size()));
  return error ? rd().error_code(error.get()) : RD_KAFKA_RESP_ERR_NO_ERROR;
}

std::optional<size_t> Client::most_batch_bytes(const std::string& topic) const {
  const Owned<rd_kafka_queue_t> answers(rd().queue_new(handle()));
  const Owned<rd_kafka_ConfigResource_t> asked(
      rd().ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, topic.c_str()));
  std::array resources = {asked.get()};
  rd().DescribeConfigs(handle(), resources.data(), resources.size(), nullptr, answers.get());
  const Owned<rd_kafka_event_t> answer(rd().queue_poll(answers.get(), in_milliseconds(kPatience)));
  if (!answer || rd().event_error(answer.get()) != RD_KAFKA_RESP_ERR_NO_ERROR) return std::nullopt;
  size_t count = 0;
  const auto* const* topics =
      rd().DescribeConfigs_result_resources(rd().event_DescribeConfigs_result(answer.get()), &count);
  if (count == 0) return std::nullopt;
  const auto* const* entries = rd().ConfigResource_configs(*topics, &count);
  for (const rd_kafka_ConfigEntry_t* entry : std::span(entries, count)) {
    const char* value = rd().ConfigEntry_value(entry);
    if (value != nullptr && rd().ConfigEntry_name(entry) == "max.message.bytes"sv)
      return std::strtoull(value, nullptr, 10);
  }
  return std::nullopt;
}

size_t Client::number_of(const char* property) const {
  std::array<char, 32> digits{};
  size_t size = digits.size();
  rd().conf_get(rd().conf(handle()), property, digits.data(), &size);
  return std::strtoull(digits.data(), nullptr, 10);
}

std::string Client::cluster_id() const {
  char* answer = rd().clusterid(handle(), 0);
  std::string id = answer == nullptr ? "" : answer;
  rd().mem_free(handle(), answer);
  return id;
}

Client::News Client::take_news() {
  News news;
  while (const Owned<rd_kafka_event_t> event{rd().queue_poll(main_queue(), 0)}) {
    if (rd().event_type(event.get()) == RD_KAFKA_EVENT_ERROR) note_error(event.get(), news);
    if (rd().event_type(event.get()) != RD_KAFKA_EVENT_DR) continue;
    while (const rd_kafka_message_t* message = rd().event_message_next(event.get())) {
      if (message->err == RD_KAFKA_RESP_ERR_NO_ERROR) {
        ++news.delivered;
      } else if (says_unknown(message->err)) {
        news.returned.try_emplace(std::bit_cast<uint64_t>(message->_private), *message);
      } else if (news.undelivered == RD_KAFKA_RESP_ERR_NO_ERROR) {
        news.undelivered = message->err;
      }
    }
  }
  return news;
}

void Client::note_error(rd_kafka_event_t* event, News& news) {
  const rd_kafka_resp_err_t code = rd().event_error(event);
  if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
    news.all_brokers_down = true;
    return;
  }
  if (!news.fatal) cause_ = endpoint_.shown(rd().event_error_string(event));
  news.fatal = news.fatal || rd().event_error_is_fatal(event) != 0;
  news.login_refused = news.login_refused || code == RD_KAFKA_RESP_ERR__AUTHENTICATION;
}

std::string Client::take_cause(const std::string& otherwise) {
  return cause_.empty() ? otherwise : std::exchange(cause_, {});
}

}  // namespace storm::kafka
