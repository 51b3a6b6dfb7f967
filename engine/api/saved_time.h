#pragma once

#include <chrono>

#include "engine/api/window.h"
#include "engine/tuple/bytes.h"

namespace storm {

/// Reads what `put_int` wrote of a time or a window's bound, with which sums must not overflow.
inline int64_t saved_time(ByteReader& state) {
  constexpr int64_t kFurthest = int64_t{3} << 61;
  const int64_t time = state.integer();
  ByteReader::require(time == kBeforeAllTime || time == kAfterAllTime ||
                      (time > -kFurthest && time < kFurthest));
  return time;
}

/// The same for one that is neither before nor after all time.
inline int64_t saved_finite_time(ByteReader& state) {
  const int64_t time = saved_time(state);
  ByteReader::require(time != kBeforeAllTime && time != kAfterAllTime);
  return time;
}

/// Reads what `put_int` wrote of a duration, to which a run's time can be added.
inline Duration saved_duration(ByteReader& state) {
  constexpr Duration kLongest = std::chrono::years(200);
  const Duration duration(state.integer());
  ByteReader::require(duration > -kLongest && duration < kLongest);
  return duration;
}

}  // namespace storm
