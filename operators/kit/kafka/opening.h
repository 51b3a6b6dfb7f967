#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "operators/kit/kafka/consumer.h"

namespace storm::kafka {

/// What a reader is to read.
struct Subscription {
  /// As `start`.
  static constexpr int64_t kEarliest = INT64_MIN;
  static constexpr int64_t kLatest = INT64_MAX;

  Topics topics;
  std::optional<std::string> group;
  /// The time at which a partition begins if the group has no offset for it.
  int64_t start = kEarliest;
  bool until_end = false;
};

/// The topics as they were when a reader began. One task asks the brokers, for all of them.
struct Opening {
  /// Waits for the answers. Throws a RunError that names the cause.
  Opening(Consumer& consumer, const Subscription& subscription);

  std::string cluster_id;
  /// Of every partition. For a reader that ends, or that has read so far, they reach past open transactions.
  Extents extents;
  Commits committed;
  /// Where each begins but for a checkpoint.
  std::map<TopicPartition, int64_t> starts;
  /// For the tasks' pollers.
  std::stop_source closing;
};

}  // namespace storm::kafka
