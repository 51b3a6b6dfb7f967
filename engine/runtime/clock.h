#pragma once

#include <chrono>

#include "engine/data/units.h"

namespace storm {

/// A run's time. Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant now() const = 0;
  /// The time of day at which `now` was 0, since 1970.
  virtual Duration epoch() const = 0;
};

class RealClock final : public Clock {
 public:
  Instant now() const override { return std::chrono::steady_clock::now() - start_; }
  Duration epoch() const override { return epoch_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Duration epoch_ = std::chrono::system_clock::now().time_since_epoch();
};

}  // namespace storm
