#include "operators/kit/kafka/metadata_poller.h"

#include <algorithm>
#include <utility>

namespace storm::kafka {
namespace {

constexpr Duration kSurveyPeriod = std::chrono::milliseconds(500);
constexpr Duration kCountPeriod = std::chrono::seconds(2);

}  // namespace

MetadataPoller::MetadataPoller(Consumer& consumer, Share share, size_t partitions, std::stop_source stop)
    : consumer_(consumer),
      share_(share),
      partitions_(partitions),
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

Survey MetadataPoller::survey() {
  Client& client = consumer_.client();
  Survey survey{SurveyClock::now()};
  try {
    client.take_news();
    if (survey.begun >= next_count_) {
      partitions_ = std::max(partitions_, client.count_partitions(kPatience));
      next_count_ = survey.begun + kCountPeriod;
    }
    survey.extents = consumer_.extents(share_, share_.splits_among(partitions_));
    int64_t total = 0;
    for (const Extent& extent : survey.extents) total += extent.end;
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
    survey.topic_is_gone = survey.begun - unknown_since_.value_or(survey.begun) >= kPatience;
    client.take_news();
    survey.trouble = client.take_cause(error.what());
  }
  return survey;
}

}  // namespace storm::kafka
