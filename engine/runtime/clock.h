#pragma once

#include <chrono>

#include "engine/data/units.h"

namespace storm {

/// A run's time. Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant now() const = 0;
};

class RealClock final : public Clock {
 public:
  Instant now() const override { return std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace storm
