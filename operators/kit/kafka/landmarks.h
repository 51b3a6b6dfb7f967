#pragma once

#include <span>

#include "operators/kit/kafka/bookmark.h"
#include "operators/kit/kafka/consumer.h"

namespace storm::kafka {

Landmark landmark_of(const rd_kafka_message_t& message);

/// A partition that has another message in the place of its landmark, if there is one. One that is gone, as
/// by retention or compaction, tells nothing. The consumer must have none started, and is left so.
std::optional<TopicPartition> find_made_anew(Consumer& consumer, std::span<const Position> positions,
                                             const Extents& extents);

}  // namespace storm::kafka
