#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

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

/// To a multiple of `unit`.
constexpr int64_t round_down(int64_t time, int64_t unit) {
  return time - (time % unit + unit) % unit;
}

/// The bounds of windows that are not all of one length: months, or days on the clock of a zone.
class Calendar {
 public:
  virtual ~Calendar() = default;
  /// See WindowSpec for these.
  virtual int64_t pane_start(int64_t at) const = 0;
  virtual int64_t pane_end(int64_t at) const = 0;
  virtual int64_t start_of(int64_t end) const = 0;
  /// What sets it apart from other calendars.
  virtual std::string describe() const = 0;
};

/// How a bolt goes by time. Windows are [start, end). A pane is the stretch between two ends, and goes by its
/// own: that of the first window that holds it.
struct WindowSpec {
  enum class Shape : uint8_t {
    /// Windows of one `length`, which end a `slide` apart.
    Fixed,
    /// Windows of one `length`, side by side, and each so far at every `slide` inside it.
    Stepping,
    /// Every window starts where the first did.
    Running,
    /// Each key has its own, and panes are single milliseconds.
    Sessions,
    /// None: the bolt only takes its tuples in order of time. Panes are single milliseconds.
    Ordered,
  };

  Shape shape = Shape::Fixed;
  /// With a calendar, these two are only about right. The length of a session is its gap.
  int64_t length = 1;
  int64_t slide = 1;
  std::shared_ptr<const Calendar> calendar;

  /// Absent if the clock decides.
  std::optional<FieldRef> time;
  /// Absent if windows by `time` close only when the input ends, or as its own do.
  std::optional<int64_t> lag;
  /// The time is the start of the input's windows, so it is known when no earlier one can come.
  bool follows_input = false;
  std::optional<Duration> idle;
  bool runs_on = false;
  /// A time that is further ahead of its source than this may be a stray.
  int64_t leap = 0;
  /// Once the input has ended, every task is advanced to the latest time that any has had.
  bool ends_together = false;
  Place place;

  bool has_panes() const { return shape != Shape::Sessions && shape != Shape::Ordered; }
  bool tumbles() const { return shape == Shape::Fixed && length == slide; }

  int64_t pane_start(int64_t at) const { return calendar ? calendar->pane_start(at) : round_down(at, slide); }
  /// Of a pane's end, this is the next one.
  int64_t pane_end(int64_t at) const { return calendar ? calendar->pane_end(at) : pane_start(at) + slide; }
  /// The start of the Fixed or Stepping window with this end.
  int64_t start_of(int64_t end) const;
  /// The end of the last window that holds a time; of running totals, the first.
  int64_t last_end(int64_t at) const;
  /// Once its source has this time, tuples before the result are late.
  int64_t closed_at(int64_t source_time) const { return pane_start(source_time - lag.value_or(0)); }

  /// All that decides which windows a tuple falls in. Checkpoints and Kafka's commits hold this text.
  std::string describe() const;
};

/// For people: what WindowSpec::describe gave, with durations in their largest unit and no implied `slide`.
std::string shown_window(std::string_view described);

struct Watermark {
  /// No tuple with an earlier time will come, so every window that ends by then is complete. It only grows.
  int64_t closed = kBeforeAllTime;
  /// For running totals: the least time that any task of the bolt has been sent, or the start of the run.
  int64_t earliest = kAfterAllTime;
  /// For running totals: the windows since the last watermark are a long gap, and are not emitted.
  bool skips = false;
};

/// How far a stream is whose rows have event times of their own. That of a window's result is its end.
struct Horizon {
  /// All rows up to this event time have been sent.
  int64_t closed = kAfterAllTime;
  /// So have all whose window starts before this.
  int64_t starts = kAfterAllTime;

  static Horizon before_all_time() { return {kBeforeAllTime, kBeforeAllTime}; }
  Horizon lesser(const Horizon& other) const {
    return {std::min(closed, other.closed), std::min(starts, other.starts)};
  }
  Horizon greater(const Horizon& other) const {
    return {std::max(closed, other.closed), std::max(starts, other.starts)};
  }
  bool operator==(const Horizon&) const = default;
};

inline int64_t to_milliseconds(Duration time) {
  return std::chrono::floor<std::chrono::milliseconds>(time).count();
}

}  // namespace storm
