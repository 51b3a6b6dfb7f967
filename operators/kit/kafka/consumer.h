#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "operators/kit/kafka/client.h"
#include "operators/kit/kafka/offsets.h"

namespace storm::kafka {

/// The partitions of one task: every `tasks`-th, from its own index on. Its splits are numbered from 0.
struct Share {
  size_t task = 0;
  size_t tasks = 1;

  int32_t partition_of(size_t split) const { return static_cast<int32_t>(task + split * tasks); }
  size_t split_of(int32_t partition) const { return static_cast<size_t>(partition) / tasks; }
  size_t splits_among(size_t partitions) const { return (partitions + tasks - 1 - task) / tasks; }
};

/// What a consumer has unless the properties say otherwise.
Properties consumer_defaults();

/// Fetches the partitions that it is told to. It joins no group, and only keeps its offsets in one.
class Consumer {
 public:
  /// How much it fetches ahead, unless the properties say otherwise.
  static constexpr size_t kBufferedMessages = 100'000;
  static constexpr size_t kBufferedBytes = 16 * kMiB;

  Consumer(const Endpoint& endpoint, const std::optional<std::string>& group);
  Consumer(const Consumer&) = delete;
  Consumer& operator=(const Consumer&) = delete;
  ~Consumer();

  Client& client() { return client_; }

  // These wait for the brokers, on any thread, and throw a RequestError. Their lists are by split.
  std::vector<Extent> extents(Share share, size_t splits) const;
  std::vector<std::optional<Committed>> committed(Share share, size_t splits) const;
  void commit(Share share, std::span<const Committed> commits) const;

  // These do not, and are for one thread at a time.
  void start(int32_t partition, int64_t offset);
  /// Drops what has been fetched of it, if it was started.
  void stop(int32_t partition);
  /// Up to `most` messages, or errors of partitions, which last until the next call. If there are none,
  /// Client::arrival is raised by the next.
  std::span<rd_kafka_message_t* const> take(size_t most);

 private:
  Owned<rd_kafka_topic_partition_list_t> list_of(Share share, std::span<const int64_t> offsets) const;
  void drop_taken();

  Client client_;
  Owned<rd_kafka_queue_t> fetched_;
  std::set<int32_t> started_;
  std::vector<rd_kafka_message_t*> taken_;
};

}  // namespace storm::kafka
