#pragma once

#include <algorithm>

#include "engine/base/units.h"

// Storm bounds its queues in tuples, and ours are whole batches. So a sender weighs what it sends, and stands
// still while too much of it has not been credited: by an ack for a spout, by a tuple in reply for a bolt.

namespace storm::cluster {

constexpr size_t kSpoutWindow = 8 * kMiB;
constexpr size_t kMostSpoutMessages = 32'768;

inline size_t weight_from_spout(size_t bytes) {
  return std::max(bytes, kSpoutWindow / kMostSpoutMessages);
}

inline size_t weight_from_bolt(size_t bytes) {
  return std::max(bytes, 4 * kKiB);
}

/// Of each channel from a bolt that has this many tasks.
inline size_t channel_window(size_t senders) {
  return std::max(128 * kKiB, 4 * kMiB / senders);
}

}  // namespace storm::cluster
