#pragma once

#include "engine/base/units.h"

namespace storm {

/// A run's time. Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant now() const = 0;
  /// The time of day at which `now` was 0, since 1970.
  virtual Duration epoch() const = 0;
  /// Spends this much of the calling thread's time. A clock that is not the real one need do nothing.
  virtual void burn(Duration /*time*/) const {}
  /// If so, tasks are charged their `cost` instead of taking the time that they take.
  virtual bool is_virtual() const { return false; }
};

}  // namespace storm
