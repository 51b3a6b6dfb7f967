#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "operators/kit/kafka/client.h"
#include "operators/kit/kafka/offsets.h"

namespace storm::kafka {

/// A cluster's first group waits while the topic of all groups' offsets is made.
constexpr Duration kLongestGroupLookup = std::chrono::seconds(20);

Owned<rd_kafka_topic_partition_list_t> list_of(const Commits& commits);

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

  // These wait for the brokers, on any thread, and throw a RequestError.
  Extents extents(std::span<const TopicPartition> partitions) const;
  /// Of the first message at that time or later, for the partitions that have one.
  std::map<TopicPartition, int64_t> offsets_at(std::span<const TopicPartition> partitions,
                                               int64_t time) const;
  /// Of the partitions that have any.
  Commits committed(std::span<const TopicPartition> partitions, Duration timeout = kLongestGroupLookup) const;
  void commit(const Commits& commits) const;

  // These do not, and are for one thread at a time.
  void start(const TopicPartition& partition, int64_t offset);
  /// Drops what has been fetched of it, if it was started.
  void stop(const TopicPartition& partition);
  /// Up to `most` messages, or errors of partitions, which last until the next call. If there are none,
  /// Client::arrival is raised by the next.
  std::span<rd_kafka_message_t* const> take(size_t most);

 private:
  void drop_taken();

  Client client_;
  Owned<rd_kafka_queue_t> fetched_;
  std::set<TopicPartition> started_;
  std::vector<rd_kafka_message_t*> taken_;
};

/// Asks again for some seconds, since a broker's refusal may pass, as while a leader is chosen or a
/// coordinator loads its groups. Then throws a RunError that says `what` the offsets are of.
void persist(const std::string& what, const std::function<void()>& ask);

}  // namespace storm::kafka
