#pragma once

#include <functional>
#include <span>

#include "engine/runtime/schedule/dataflow.h"

struct pollfd;

namespace storm {

/// Drives a dataflow: on threads in real time, or on a virtual clock. One thread owns it and calls these.
class Driver {
 public:
  virtual ~Driver() = default;

  /// Lets the run go on until one of the caller's descriptors is ready, `until` has come or the dataflow
  /// is done, but may return sooner. False once it is done. Throws what a task threw.
  virtual bool wait(std::span<pollfd> own, Instant until) = 0;

  /// Calls this with the time, while nothing else uses the dataflow. Turns may be under way.
  virtual void act(const std::function<void(Instant)>& action) = 0;

  /// See Dataflow.
  virtual void rebalance(const Plan& placed) = 0;
};

}  // namespace storm
