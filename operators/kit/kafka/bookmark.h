#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/state.h"
#include "operators/kit/kafka/topics.h"

namespace storm::kafka {

/// A message that has been read. If another is at its offset later, the topic has been made anew.
struct Landmark {
  int64_t offset = 0;
  uint64_t digest = 0;
};

/// How far a partition has been read, and is to be.
struct Position {
  static constexpr int64_t kEndless = INT64_MAX;

  TopicPartition where;
  int64_t next = 0;
  int64_t end = kEndless;
  std::optional<Landmark> landmark;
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
  /// Release 0.1.0 read one topic and saved no names, so those positions are taken to be of `topic`.
  static Bookmark read(StateReader& state, const std::string& topic = {});
};

}  // namespace storm::kafka
