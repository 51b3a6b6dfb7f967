#include "operators/kit/kafka/sender.h"

#include <algorithm>

namespace storm::kafka {

Properties producer_defaults() {
  return {// Retries then neither repeat nor reorder messages.
          {"enable.idempotence", "true"},
          // A key goes to the partition that Java's producers give it.
          {"partitioner", "murmur2_random"},
          {"queue.buffering.max.kbytes", "16384"}};
}

size_t Target::most_bytes(std::optional<size_t> limit) const {
  const bool compresses = std::ranges::any_of(endpoint.properties, [](const auto& property) {
    return (property.first.ends_with("compression.codec") || property.first.ends_with("compression.type")) &&
           property.second != "none";
  });
  return compresses ? SIZE_MAX : limit.value_or(SIZE_MAX);
}

}  // namespace storm::kafka
