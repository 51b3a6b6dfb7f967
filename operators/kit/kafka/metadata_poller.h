#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "operators/kit/kafka/consumer.h"

namespace storm::kafka {

using SurveyClock = std::chrono::steady_clock;

/// What the brokers said of a task's partitions.
struct Survey {
  SurveyClock::time_point begun;
  /// With those of partitions and topics that have been added.
  Extents extents;
  /// Set instead if they did not answer: why not.
  std::optional<std::string> trouble;
  /// One that the brokers have not known for longer than one that has just started takes to learn of it.
  std::optional<std::string> gone_topic;
};

/// Asks the brokers about a task's partitions twice a second, on a thread of its own. Fetches do not tell of
/// new partitions, nor of anything while the task is held back.
class MetadataPoller {
 public:
  /// Pollers that share `stop` all stop when the first is destroyed, so their last waits overlap.
  MetadataPoller(Consumer& consumer, const Topics& topics, Share share, const Extents& known,
                 std::stop_source stop);
  MetadataPoller(const MetadataPoller&) = delete;
  MetadataPoller& operator=(const MetadataPoller&) = delete;
  ~MetadataPoller();

  /// The latest survey, once. The consumer's Client::arrival is raised for each.
  std::optional<Survey> take();
  /// Has the next one begin at once.
  void hurry();

  /// The sum of the ends in the latest survey that was answered; 0 before the first.
  int64_t total_end() const { return total_end_; }
  /// Whether the latest went unanswered.
  bool hears_nothing() const { return hears_nothing_; }

 private:
  void keep_surveying();
  Survey survey();
  void look_for_partitions();

  Consumer& consumer_;
  const Topics& topics_;
  Share share_;
  /// Of all tasks. None is ever taken out.
  std::set<TopicPartition> partitions_;
  SurveyClock::time_point next_count_;
  std::optional<SurveyClock::time_point> unknown_since_;
  std::atomic<int64_t> total_end_ = 0;
  std::atomic<bool> hears_nothing_ = false;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any wakeup_;
  bool hurried_ = false;
  std::optional<Survey> latest_;
  std::thread thread_;
};

}  // namespace storm::kafka
