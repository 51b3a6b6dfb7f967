#include "operators/kit/kafka/metadata_poller.h"

#include <algorithm>
#include <utility>

namespace storm::kafka {
namespace {

constexpr Duration kSurveyPeriod = std::chrono::milliseconds(500);
constexpr Duration kCountPeriod = std::chrono::seconds(2);

std::set<TopicPartition> partitions_in(const Extents& extents) {
  std::set<TopicPartition> partitions;
  for (const auto& [partition, extent] : extents) partitions.insert(partition);
  return partitions;
}

}  // namespace

MetadataPoller::MetadataPoller(Consumer& consumer, const Topics& topics, Share share, const Extents& known,
                               std::stop_source stop)
    : consumer_(consumer),
      topics_(topics),
      share_(share),
      partitions_(partitions_in(known)),
      next_count_(SurveyClock::now() + kCountPeriod),
      stop_(std::move(stop)),
      thread_([this] { keep_surveying(); }) {}

MetadataPoller::~MetadataPoller() {
  stop_.request_stop();
  thread_.join();
}

std::optional<Survey> MetadataPoller::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(latest_, std::nullopt);
}

void MetadataPoller::hurry() {
  const std::scoped_lock lock(mutex_);
  hurried_ = true;
  wakeup_.notify_one();
}

void MetadataPoller::keep_surveying() {
  std::unique_lock lock(mutex_);
  while (true) {
    wakeup_.wait_for(lock, stop_.get_token(), kSurveyPeriod, [&] { return hurried_; });
    if (stop_.stop_requested()) return;
    hurried_ = false;
    lock.unlock();
    Survey made = survey();
    lock.lock();
    latest_ = std::move(made);
    consumer_.client().arrival().raise();
  }
}

void MetadataPoller::look_for_partitions() {
  const std::vector<TopicPartition> found = consumer_.client().partitions_of(topics_, kPatience);
  for (const TopicPartition& known : partitions_) {
    if (known.partition == 0 && !std::ranges::binary_search(found, known))
      throw RequestError(RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART, known.topic);
  }
  partitions_.insert(found.begin(), found.end());
}

Survey MetadataPoller::survey() {
  Client& client = consumer_.client();
  Survey survey{SurveyClock::now()};
  try {
    client.take_news();
    if (survey.begun >= next_count_) {
      look_for_partitions();
      next_count_ = survey.begun + kCountPeriod;
    }
    std::vector<TopicPartition> own;
    std::ranges::copy_if(partitions_, std::back_inserter(own), std::bind_front(&Share::has, share_));
    survey.extents = consumer_.extents(own);
    int64_t total = 0;
    for (const auto& [partition, extent] : survey.extents) total += extent.end;
    total_end_ = total;
    unknown_since_.reset();
    hears_nothing_ = false;
  } catch (const RunError& error) {
    const auto* refusal = dynamic_cast<const RequestError*>(&error);
    hears_nothing_ = refusal == nullptr || !says_unknown(refusal->code);
    if (hears_nothing_) {
      unknown_since_.reset();
    } else if (!unknown_since_) {
      unknown_since_ = survey.begun;
    }
    // The library keeps what a stale broker has said until it is made to ask again.
    next_count_ = survey.begun;
    if (unknown_since_ && survey.begun - *unknown_since_ >= kPatience)
      survey.gone_topic = refusal->topic.empty() ? partitions_.begin()->topic : refusal->topic;
    client.take_news();
    survey.trouble = client.take_cause(error.what());
  }
  return survey;
}

}  // namespace storm::kafka
