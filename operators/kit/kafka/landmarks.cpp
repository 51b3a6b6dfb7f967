#include "operators/kit/kafka/landmarks.h"

#include <poll.h>
#include <xxhash.h>

namespace storm::kafka {

Landmark landmark_of(const rd_kafka_message_t& message) {
  const uint64_t of_key =
      XXH3_64bits_withSeed(message.key, message.key_len, static_cast<uint64_t>(timestamp_of(message)));
  return {message.offset, XXH3_64bits_withSeed(message.payload, message.len, of_key)};
}

std::optional<TopicPartition> find_made_anew(Consumer& consumer, std::span<const Position> positions,
                                             const Extents& extents) {
  std::map<std::pair<rd_kafka_topic_t*, int32_t>, const Position*> awaited;
  for (const Position& position : positions) {
    const Extent extent = extents.at(position.where);
    if (!position.landmark || position.landmark->offset < extent.first ||
        position.landmark->offset >= extent.end)
      continue;
    consumer.start(position.where, position.landmark->offset);
    awaited[{consumer.client().topic(position.where.topic), position.where.partition}] = &position;
  }
  std::optional<TopicPartition> made_anew;
  const auto deadline = std::chrono::steady_clock::now() + 2 * kPatience;
  while (!awaited.empty() && std::chrono::steady_clock::now() < deadline) {
    const std::span<rd_kafka_message_t* const> messages = consumer.take(1);
    if (messages.empty()) {
      pollfd arrival{consumer.client().arrival().fd(), POLLIN, 0};
      poll_for({&arrival, 1}, deadline - std::chrono::steady_clock::now());
      continue;
    }
    const rd_kafka_message_t& message = *messages.front();
    const auto found = awaited.extract({message.rkt, message.partition});
    if (found.empty()) continue;
    const Position& position = *found.mapped();
    if (message.err == RD_KAFKA_RESP_ERR_NO_ERROR && message.offset == position.landmark->offset &&
        landmark_of(message).digest != position.landmark->digest)
      made_anew = position.where;
    consumer.stop(position.where);
  }
  for (const auto& [key, position] : awaited) consumer.stop(position->where);
  return made_anew;
}

}  // namespace storm::kafka
