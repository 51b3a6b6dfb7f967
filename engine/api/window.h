#pragma once

#include <cstdint>
#include <optional>

#include "engine/api/rows.h"
#include "engine/base/units.h"
#include "engine/config/diagnostics.h"

// Times here are milliseconds since 1970.

namespace storm {

constexpr int64_t kBeforeAllTime = INT64_MIN;
constexpr int64_t kAfterAllTime = INT64_MAX;

/// An int that is far enough from the ends of its range for the bounds of its windows to fit.
inline bool is_time(const Value& value) {
  constexpr int64_t kFurthest = int64_t{1} << 62;
  return value.is_int() && value.as_int() > -kFurthest && value.as_int() < kFurthest;
}

/// Windows are [start, end), and their ends fall on the multiples of `slide`. A pane is the stretch between
/// two such multiples, and goes by its end: that of the first window that holds it.
struct WindowSpec {
  /// A multiple of `slide`. Absent for running totals, where every window starts where the first did.
  std::optional<int64_t> length;
  int64_t slide = 1;
  /// Absent if the clock decides.
  std::optional<FieldRef> time;
  /// Absent if windows by `time` close only when the input ends.
  std::optional<int64_t> lag;
  std::optional<Duration> idle;
  Place place;

  int64_t pane_start(int64_t at) const { return at - (at % slide + slide) % slide; }
  int64_t pane_end(int64_t at) const { return pane_start(at) + slide; }
};

struct Watermark {
  /// Every window that ends by this time is complete. It only ever grows.
  int64_t closed = kBeforeAllTime;
  /// For running totals: the least time that any task of the bolt has been sent, or the start of the run.
  int64_t earliest = kAfterAllTime;
};

inline int64_t to_milliseconds(Duration time) {
  return std::chrono::floor<std::chrono::milliseconds>(time).count();
}

}  // namespace storm
