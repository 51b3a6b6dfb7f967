#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace storm {

using Duration = std::chrono::nanoseconds;

/// A moment on a run's clock, as the time since the run began.
using Instant = Duration;

constexpr size_t kKiB = size_t{1} << 10;
constexpr size_t kMiB = size_t{1} << 20;

/// 100 years, so that sums of durations cannot overflow.
constexpr Duration kLongestDuration = std::chrono::days(100 * 365);

/// `50us`, `200ms`, `1.5s`, `1m`, `2h`, `1d`; at most kLongestDuration.
std::optional<Duration> parse_duration(std::string_view text);

/// `512B`, `64KiB`, `256MiB`, `2GiB`, `1TiB`.
std::optional<size_t> parse_size(std::string_view text);

/// In the largest unit that leaves a whole number, so that parsing gives the same back.
std::string format_duration(Duration duration);
std::string format_size(size_t bytes);

/// Milliseconds since 1970 as ISO 8601, with a fraction only if there is one: in UTC, or on a clock that is
/// so many seconds ahead of that.
std::string format_time(int64_t milliseconds, std::optional<int> offset = {});

/// Of two moments that may be absent, the one that comes first.
inline std::optional<Instant> earlier(std::optional<Instant> one, std::optional<Instant> other) {
  return !one || (other && *other < *one) ? other : one;
}

inline double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

/// At most kLongestDuration.
inline Duration from_seconds(double seconds) {
  return std::chrono::round<Duration>(
      std::chrono::duration<double>(std::min(seconds, to_seconds(kLongestDuration))));
}

}  // namespace storm
