#pragma once

#include <cstdint>
#include <string>

namespace storm::kafka {

/// The offsets that a partition holds: from `first` up to, but not including, `end`.
struct Extent {
  int64_t first = 0;
  int64_t end = 0;
};

/// What a group keeps for a partition.
struct Committed {
  int64_t offset = 0;
  std::string metadata;

  bool operator==(const Committed&) const = default;
};

}  // namespace storm::kafka
