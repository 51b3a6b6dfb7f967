#include "operators/kit/kafka/consumer.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace storm::kafka {
namespace {

Properties consumer_rules(const std::optional<std::string>& group) {
  Properties fixed = {{"enable.auto.commit", "false"},
                      {"enable.auto.offset.store", "false"},
                      {"auto.offset.reset", "error"},
                      {"enable.partition.eof", "true"}};
  if (group) fixed.emplace_back("group.id", *group);
  return fixed;
}

Owned<rd_kafka_topic_partition_list_t> list_at(std::span<const TopicPartition> partitions, int64_t offset) {
  Owned<rd_kafka_topic_partition_list_t> list(
      rd().topic_partition_list_new(static_cast<int>(partitions.size())));
  for (const auto& [topic, partition] : partitions)
    rd().topic_partition_list_add(list.get(), topic.c_str(), partition)->offset = offset;
  return list;
}

/// Those that have an offset. Throws if any has an error.
Commits entries_of(const rd_kafka_topic_partition_list_t& list) {
  Commits entries;
  for (const rd_kafka_topic_partition_t& entry : std::span(list.elems, static_cast<size_t>(list.cnt))) {
    check(entry.err, entry.topic);
    if (entry.offset < 0) continue;
    entries[{entry.topic, entry.partition}] = {
        entry.offset, std::string(bytes_at(entry.metadata, entry.metadata_size).value_or(""))};
  }
  return entries;
}

}  // namespace

Owned<rd_kafka_topic_partition_list_t> list_of(const Commits& commits) {
  Owned<rd_kafka_topic_partition_list_t> list(
      rd().topic_partition_list_new(static_cast<int>(commits.size())));
  for (const auto& [where, committed] : commits) {
    rd_kafka_topic_partition_t& entry =
        *rd().topic_partition_list_add(list.get(), where.topic.c_str(), where.partition);
    const auto& [offset, metadata] = committed;
    entry.offset = offset;
    if (metadata.empty()) continue;
    // The list frees it.
    entry.metadata = rd().mem_malloc(nullptr, metadata.size());
    entry.metadata_size = metadata.copy(static_cast<char*>(entry.metadata), metadata.size());
  }
  return list;
}

void persist(const std::string& what, const std::function<void()>& ask) {
  constexpr Duration kRetryPause = std::chrono::milliseconds(100);
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (true) {
    try {
      return ask();
    } catch (const RequestError& error) {
      if (std::chrono::steady_clock::now() >= deadline)
        throw RunError(fmt::format("cannot get the offsets of {}: {}", what, error.what()));
    }
    std::this_thread::sleep_for(kRetryPause);
  }
}

Properties consumer_defaults() {
  Properties defaults = {{"queued.min.messages", std::to_string(Consumer::kBufferedMessages)},
                         {"queued.max.messages.kbytes", std::to_string(Consumer::kBufferedBytes / kKiB)},
                         // Other requests to a broker wait behind a fetch that finds nothing.
                         {"fetch.wait.max.ms", "100"},
                         // With no group joined, this is only how long a commit waits for a coordinator.
                         {"session.timeout.ms", std::to_string(in_milliseconds(kPatience))}};
  // How long fetching rests once the buffer has filled. The default of a second would starve the task.
  if (rd().version() >= release(2, 2)) defaults.emplace_back("fetch.queue.backoff.ms", "2");
  return defaults;
}

Consumer::Consumer(const Endpoint& endpoint, const std::optional<std::string>& group)
    : client_(Client::Role::Consumer, endpoint, consumer_defaults(), consumer_rules(group)),
      fetched_(rd().queue_new(client_.handle())) {
  client_.watch(fetched_.get());
}

// NOLINTNEXTLINE(bugprone-exception-escape): the topics that were started are known.
Consumer::~Consumer() {
  drop_taken();
  for (const auto& [topic, partition] : started_) rd().consume_stop(client_.topic(topic), partition);
}

std::map<TopicPartition, int64_t> Consumer::offsets_at(std::span<const TopicPartition> partitions,
                                                       int64_t time) const {
  if (partitions.empty()) return {};
  const auto list = list_at(partitions, time);
  check(rd().offsets_for_times(client_.handle(), list.get(), in_milliseconds(kPatience)));
  std::map<TopicPartition, int64_t> offsets;
  for (const auto& [partition, entry] : entries_of(*list)) offsets[partition] = entry.offset;
  return offsets;
}

Extents Consumer::extents(std::span<const TopicPartition> partitions) const {
  // In Kafka's protocol, the library's two special offsets are the times that mean the earliest and the
  // latest.
  const auto firsts = offsets_at(partitions, RD_KAFKA_OFFSET_BEGINNING);
  const auto ends = offsets_at(partitions, RD_KAFKA_OFFSET_END);
  if (firsts.size() + ends.size() < 2 * partitions.size())
    throw RequestError(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE);
  Extents extents;
  for (const TopicPartition& partition : partitions)
    extents[partition] = {firsts.at(partition), ends.at(partition)};
  return extents;
}

Commits Consumer::committed(std::span<const TopicPartition> partitions, Duration timeout) const {
  const auto list = list_at(partitions, RD_KAFKA_OFFSET_INVALID);
  check(rd().committed(client_.handle(), list.get(), in_milliseconds(timeout)));
  return entries_of(*list);
}

void Consumer::commit(const Commits& commits) const {
  const auto asked = list_of(commits);
  const Owned<rd_kafka_queue_t> answers(rd().queue_new(client_.handle()));
  check(rd().commit_queue(client_.handle(), asked.get(), answers.get(), nullptr, nullptr));
  const Owned<rd_kafka_event_t> answer(rd().queue_poll(answers.get(), in_milliseconds(kPatience)));
  check(answer ? rd().event_error(answer.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT);
  if (const auto* list = rd().event_topic_partition_list(answer.get())) entries_of(*list);
}

void Consumer::start(const TopicPartition& partition, int64_t offset) {
  if (rd().consume_start_queue(client_.topic(partition.topic), partition.partition, offset, fetched_.get()) !=
      0)
    throw RequestError(rd().last_error());
  started_.insert(partition);
}

void Consumer::stop(const TopicPartition& partition) {
  if (started_.erase(partition) > 0) rd().consume_stop(client_.topic(partition.topic), partition.partition);
}

std::span<rd_kafka_message_t* const> Consumer::take(size_t most) {
  drop_taken();
  const auto fill = [&] {
    taken_.resize(most);
    const ssize_t count = rd().consume_batch_queue(fetched_.get(), 0, taken_.data(), most);
    taken_.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  };
  fill();
  if (taken_.empty()) {
    client_.arrival().lower();
    fill();
  }
  return taken_;
}

void Consumer::drop_taken() {
  std::ranges::for_each(taken_, rd().message_destroy);
  taken_.clear();
}

}  // namespace storm::kafka
