#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/config/node.h"

namespace storm {

/// A task's number in the whole topology, as Storm gives it.
using TaskId = int64_t;

/// A component's surroundings in Storm's terms, for an operator that stands for one written for Storm.
struct TopologyContext {
  struct Tasks {
    TaskId first = 0;
    size_t count = 0;

    bool contains(TaskId task) const { return task >= first && task - first < static_cast<TaskId>(count); }
  };

  /// One stream between the component and another.
  struct Link {
    std::string other;
    std::string stream;
    std::vector<std::string> fields;
    /// One of grouping_names, and the fields that it goes by.
    std::string grouping;
    std::vector<std::string> grouping_fields;
  };

  /// A component that the user wrote.
  struct Part {
    struct Stream {
      std::string name;
      std::vector<std::string> fields;
      bool direct = false;
    };

    std::string id;
    bool is_spout = false;
    size_t executors = 1;
    std::vector<Stream> streams;
    std::vector<Link> inputs;
  };

  std::string topology;
  /// The `config` section as written, or a null node.
  Node config;
  Duration message_timeout{};
  Duration subprocess_timeout{};
  std::optional<Duration> tick;
  /// By component id, Storm's own `__acker` included.
  std::map<std::string, Tasks> tasks;
  /// By the number of the input.
  std::vector<Link> inputs;
  std::vector<Link> outputs;
  /// Every input stems from spouts that track, by way of bolts that anchor.
  bool input_is_tracked = false;
};

}  // namespace storm
