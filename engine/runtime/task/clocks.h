#pragma once

#include <chrono>
#include <ctime>

#include "engine/api/clock.h"
#include "engine/base/errors.h"
#include "engine/base/units.h"

namespace storm {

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

/// Starts at 0, by default in 1970, and moves only when it is told to. For one thread.
class VirtualClock final : public Clock {
 public:
  explicit VirtualClock(Duration epoch = {}) : epoch_(epoch) {}

  Instant now() const override { return now_; }
  Duration epoch() const override { return epoch_; }
  bool is_virtual() const override { return true; }

  void move_to(Instant time) { now_ = time; }
  /// The time after a delay, if a clock can count that far.
  Instant after(Duration delay) const {
    constexpr Instant kEnd = std::chrono::years(150);
    if (delay > kEnd - now_) throw RunError("the simulation would pass its limit of 150 years");
    return now_ + delay;
  }

 private:
  Duration epoch_;
  Instant now_{};
};

}  // namespace storm
