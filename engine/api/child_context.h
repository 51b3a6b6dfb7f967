#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/api/topology_context.h"
#include "engine/api/tracker.h"

namespace storm {

/// What a task needs besides, if a child process does its work.
class ChildContext {
 public:
  virtual ~ChildContext() = default;

  virtual Tracker& tracker() = 0;
  virtual TopologyContext topology_context() const = 0;
  /// Of the whole topology.
  virtual std::vector<TopologyContext::Part> topology_parts() const = 0;
  /// Emits a row and routes it at once, which is slow, to give the tasks that get it. A direct stream's row
  /// goes to `receiver` alone.
  virtual std::vector<TaskId> send_now(size_t stream, std::span<const Value> row, Origin origin,
                                       std::optional<TaskId> receiver) = 0;
  /// For how long, in all, the task has been ready to go on but for a full queue downstream.
  virtual Duration held_back() const = 0;
  virtual void count_busy_elsewhere(Duration time) = 0;
  /// For Bolt::flush: no checkpoint of this run comes after the one that is due.
  virtual bool at_last_checkpoint() const = 0;
};

}  // namespace storm
