#pragma once

#include <chrono>
#include <ctime>

#include "engine/data/units.h"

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
};

/// Unlike the wall clock, this stands still while the thread waits for a core.
inline Duration thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

class RealClock final : public Clock {
 public:
  Instant now() const override { return std::chrono::steady_clock::now() - start_; }
  Duration epoch() const override { return epoch_; }
  void burn(Duration time) const override {
    for (const Duration end = thread_time() + time; thread_time() < end;) {
    }
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Duration epoch_ = std::chrono::system_clock::now().time_since_epoch();
};

}  // namespace storm
