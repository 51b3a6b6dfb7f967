#include "operators/kit/kafka/consumer.h"

#include <algorithm>

namespace storm::kafka {
namespace {

/// A cluster's first group waits while the topic of all groups' offsets is made.
constexpr Duration kLongestGroupLookup = std::chrono::seconds(20);

Properties consumer_rules(const std::optional<std::string>& group) {
  Properties fixed = {{"enable.auto.commit", "false"},
                      {"enable.auto.offset.store", "false"},
                      {"auto.offset.reset", "error"},
                      {"enable.partition.eof", "true"}};
  if (group) fixed.emplace_back("group.id", *group);
  return fixed;
}

/// Throws if any partition has an error.
std::vector<int64_t> offsets_in(const rd_kafka_topic_partition_list_t& list) {
  std::vector<int64_t> offsets;
  for (const rd_kafka_topic_partition_t& entry : std::span(list.elems, static_cast<size_t>(list.cnt))) {
    check(entry.err);
    offsets.push_back(entry.offset);
  }
  return offsets;
}

}  // namespace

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
    : client_(RD_KAFKA_CONSUMER, endpoint, consumer_defaults(), consumer_rules(group)),
      fetched_(rd().queue_new(client_.handle())) {
  client_.watch(fetched_.get());
}

Consumer::~Consumer() {
  drop_taken();
  for (const int32_t partition : started_) rd().consume_stop(client_.topic(), partition);
}

Owned<rd_kafka_topic_partition_list_t> Consumer::list_of(Share share,
                                                         std::span<const int64_t> offsets) const {
  Owned<rd_kafka_topic_partition_list_t> list(
      rd().topic_partition_list_new(static_cast<int>(offsets.size())));
  const char* topic = client_.endpoint().topic.c_str();
  for (size_t split = 0; split < offsets.size(); ++split)
    rd().topic_partition_list_add(list.get(), topic, share.partition_of(split))->offset = offsets[split];
  return list;
}

std::vector<Extent> Consumer::extents(Share share, size_t splits) const {
  if (splits == 0) return {};
  // In Kafka's protocol, the library's two special offsets are the times that mean the earliest and the
  // latest.
  const auto offsets_at = [&](int64_t time) {
    const auto list = list_of(share, std::vector<int64_t>(splits, time));
    check(rd().offsets_for_times(client_.handle(), list.get(), in_milliseconds(kPatience)));
    std::vector<int64_t> offsets = offsets_in(*list);
    if (std::ranges::min(offsets) < 0) throw RequestError(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE);
    return offsets;
  };
  const std::vector<int64_t> firsts = offsets_at(RD_KAFKA_OFFSET_BEGINNING);
  const std::vector<int64_t> ends = offsets_at(RD_KAFKA_OFFSET_END);
  std::vector<Extent> extents(splits);
  for (size_t split = 0; split < splits; ++split) extents[split] = {firsts[split], ends[split]};
  return extents;
}

std::vector<std::optional<Committed>> Consumer::committed(Share share, size_t splits) const {
  const auto list = list_of(share, std::vector<int64_t>(splits, RD_KAFKA_OFFSET_INVALID));
  check(rd().committed(client_.handle(), list.get(), in_milliseconds(kLongestGroupLookup)));
  const std::vector<int64_t> offsets = offsets_in(*list);
  std::vector<std::optional<Committed>> commits(splits);
  for (size_t split = 0; split < splits; ++split) {
    const rd_kafka_topic_partition_t& entry = list->elems[split];
    const std::string_view metadata(static_cast<const char*>(entry.metadata), entry.metadata_size);
    if (offsets[split] >= 0) commits[split] = {offsets[split], std::string(metadata)};
  }
  return commits;
}

void Consumer::commit(Share share, std::span<const Committed> commits) const {
  const auto asked = list_of(share, std::vector<int64_t>(commits.size()));
  for (size_t split = 0; split < commits.size(); ++split) {
    const auto& [offset, metadata] = commits[split];
    rd_kafka_topic_partition_t& entry = asked->elems[split];
    entry.offset = offset;
    if (metadata.empty()) continue;
    // The list frees it.
    entry.metadata = rd().mem_malloc(nullptr, metadata.size());
    entry.metadata_size = metadata.copy(static_cast<char*>(entry.metadata), metadata.size());
  }
  const Owned<rd_kafka_queue_t> answers(rd().queue_new(client_.handle()));
  check(rd().commit_queue(client_.handle(), asked.get(), answers.get(), nullptr, nullptr));
  const Owned<rd_kafka_event_t> answer(rd().queue_poll(answers.get(), in_milliseconds(kPatience)));
  check(answer ? rd().event_error(answer.get()) : RD_KAFKA_RESP_ERR__TIMED_OUT);
  if (const auto* list = rd().event_topic_partition_list(answer.get())) offsets_in(*list);
}

void Consumer::start(int32_t partition, int64_t offset) {
  if (rd().consume_start_queue(client_.topic(), partition, offset, fetched_.get()) != 0)
    throw RequestError(rd().last_error());
  started_.insert(partition);
}

void Consumer::stop(int32_t partition) {
  if (started_.erase(partition) > 0) rd().consume_stop(client_.topic(), partition);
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
