#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "operators/kit/kafka/topics.h"

namespace storm::kafka {

/// The offsets that a partition holds: from `first` up to, but not including, `end`.
struct Extent {
  int64_t first = 0;
  int64_t end = 0;
};

/// What a group keeps for a partition.
struct Committed {
  /// For a group that is only there for its metadata: no tool takes it to be behind.
  static constexpr int64_t kPastAll = int64_t{1} << 53;

  int64_t offset = 0;
  std::string metadata;

  bool operator==(const Committed&) const = default;
};

using Extents = std::map<TopicPartition, Extent>;
using Commits = std::map<TopicPartition, Committed>;

}  // namespace storm::kafka
