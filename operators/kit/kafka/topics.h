#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/api/planning.h"

namespace re2 {
class RE2;
}

namespace storm::kafka {

struct TopicPartition {
  std::string topic;
  int32_t partition = 0;

  /// `topic/partition`.
  std::string name() const { return topic + "/" + std::to_string(partition); }
  auto operator<=>(const TopicPartition&) const = default;
};

/// Some topics by name, or all that match a pattern.
struct Topics {
  std::vector<std::string> names;
  std::shared_ptr<const re2::RE2> pattern;

  /// The brokers' own topics never do.
  bool matches(const std::string& name) const;
  /// `the topic "posts"`.
  std::string describe() const;
};

/// Of the option `topic`.
Topics plan_topics(const Planning& planning);

/// The partitions of one task: every `tasks`-th of each topic.
struct Share {
  size_t task = 0;
  size_t tasks = 1;
  /// Each topic begins at a task that goes by its name, so that those with one partition are spread too.
  bool staggers = false;

  bool has(const TopicPartition& partition) const;
};

}  // namespace storm::kafka
