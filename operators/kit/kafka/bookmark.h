#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/api/state.h"

namespace storm::kafka {

/// How far a partition has been read, and is to be.
struct Position {
  static constexpr int64_t kEndless = INT64_MAX;

  int64_t next = 0;
  int64_t end = kEndless;
  /// No earlier run has counted a message from this offset on in a window that it wrote. It is not saved.
  int64_t unseen = 0;

  bool finished() const { return next >= end; }
};

/// What a task of kafka-reader saves.
struct Bookmark {
  std::string cluster_id;
  /// By split.
  std::vector<Position> positions;

  void write(StateWriter& state) const;
  static Bookmark read(StateReader& state);
};

}  // namespace storm::kafka
