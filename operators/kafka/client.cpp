#include "operators/kafka/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "engine/data/text.h"

namespace storm::kafka {
namespace {

using namespace std::chrono_literals;

constexpr Duration kFirstAttempt = 200ms;
constexpr Duration kLongestFirstContact = 10s;
/// All brokers are also said to be down when only the first of a name's addresses has refused.
constexpr Duration kLongestRefusal = 3s;

}  // namespace

void check(rd_kafka_resp_err_t code) {
  if (code != RD_KAFKA_RESP_ERR_NO_ERROR) throw RequestError(code);
}

Client::Client(rd_kafka_type_t type, const Endpoint& endpoint, const Properties& defaults,
               const Properties& fixed)
    : endpoint_(endpoint) {
  Owned<rd_kafka_conf_t> conf = endpoint.configure(defaults, fixed);
  // The library would write to stderr by itself. What matters also comes as an error.
  rd().conf_set_log_cb(conf.get(), nullptr);
  rd().conf_set_events(conf.get(), RD_KAFKA_EVENT_ERROR | RD_KAFKA_EVENT_DR);
  std::array<char, 512> words{};
  handle_.reset(rd().new_client(type, conf.get(), words.data(), words.size()));
  if (!handle_) throw RunError("librdkafka refuses its properties: " + endpoint.shown(words.data()));
  [[maybe_unused]] const rd_kafka_conf_t* now_the_clients = conf.release();
  topic_.reset(rd().topic_new(handle(), endpoint.topic.c_str(), nullptr));
  if (!topic_)
    throw RunError(fmt::format("librdkafka refuses its properties: {}", rd().err2str(rd().last_error())));
  main_queue_.reset(rd().queue_get_main(handle()));
}

void Client::watch(rd_kafka_queue_t* queue) {
  rd().queue_cb_event_enable(
      queue, [](rd_kafka_t* /*client*/, void* event) { static_cast<Event*>(event)->raise(); }, &arrival_);
}

size_t Client::reach_topic() {
  const std::string brokers = printable(endpoint_.brokers);
  const auto start = std::chrono::steady_clock::now();
  Duration limit = kLongestFirstContact;
  // A request does not end when a connection fails, so it is given little time at first.
  for (Duration attempt = kFirstAttempt;; attempt = std::min(2 * attempt, limit)) {
    const auto begun = std::chrono::steady_clock::now();
    const Duration left = limit - (begun - start);
    if (left < kFirstAttempt) break;
    try {
      return count_partitions(std::min(attempt, left));
    } catch (const RequestError& error) {
      if (error.code == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART)
        throw RunError(fmt::format("there is no topic {} at {}", quote(endpoint_.topic), brokers));
      // Codes below 0 are the library's own, and the others a broker's answer.
      if (error.code > 0 && error.code != RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE)
        throw RunError(fmt::format("cannot use the topic {}: {}", quote(endpoint_.topic), error.what()));
      std::this_thread::sleep_until(begun + kFirstAttempt);
    }
    const News news = take_news();
    if (news.login_refused) throw RunError(fmt::format("cannot log in to Kafka at {}: {}", brokers, cause_));
    if (news.all_brokers_down) limit = kLongestRefusal;
  }
  throw RunError(fmt::format("cannot reach Kafka at {}: {}", brokers,
                             take_cause("no answer within " + format_duration(limit))));
}

size_t Client::count_partitions(Duration timeout) const {
  const rd_kafka_metadata_t* answer = nullptr;
  check(rd().metadata(handle(), 0, topic(), &answer, in_milliseconds(timeout)));
  const Owned<const rd_kafka_metadata_t> metadata(answer);
  check(metadata->topic_cnt == 1 ? metadata->topics->err : RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART);
  return static_cast<size_t>(metadata->topics->partition_cnt);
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
