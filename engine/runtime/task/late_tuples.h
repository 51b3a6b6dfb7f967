#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/runtime/progress/window_clock.h"
#include "engine/runtime/task/task_context.h"

namespace storm {

/// When so many tuples of a source in a row are late, the last is a bad record, unless a bolt reads the
/// stream `late`.
constexpr uint64_t kMostLateInARow = 1000;

/// Why a tuple with this time is late, given the time that it is behind and what that is.
std::string describe_lateness(int64_t time, int64_t behind, const std::string& whose);
/// The warning of the first.
std::string warn_of_lateness(const std::string& place, const std::string& cause);

/// Finds the late tuples among those of a bolt that goes by a `time`, and sets them aside.
class LateTuples {
 public:
  LateTuples(const Environment& environment, const Component& bolt, const WindowClock& windows,
             Context& context);

  /// A row of TimeVerdict::Late.
  void add_verdict(Origin record, int64_t closed, const Value& cause);
  /// All rows up to these rounds have been through.
  void forget(std::span<const Round> rounds);
  /// See Bolt::resume.
  void resume(int64_t written) { written_ = std::max(written_, written); }

  /// How many of the rows come before the first that is late.
  size_t count_timely(const Rows& rows);
  /// For that one.
  void set_aside(const Rows& late, Output& out);

  /// The greatest time of the others.
  int64_t latest() const { return latest_; }

 private:
  struct LateRecord {
    uint64_t position;
    int64_t closed;
    /// Empty unless it is one too many.
    std::string cause;
  };

  struct Inlet {
    bool is_data = false;
    bool combined = false;
    /// Where it has each field of the stream `late`.
    std::vector<std::optional<size_t>> late_fields;
  };

  bool is_late(int64_t time, Origin origin);
  const LateRecord* verdict_on(int64_t time, Origin origin) const;
  bool is_behind_own_time(int64_t time, Origin origin) const;
  std::string explain(int64_t time, Origin origin) const;

  const Environment& environment_;
  const Component& bolt_;
  const WindowSpec& window_;
  const WindowClock& windows_;
  Context& context_;
  std::vector<Inlet> inlets_;
  size_t stream_;
  bool is_read_ = false;
  /// By source, in order.
  std::map<size_t, std::deque<LateRecord>> verdicts_;
  /// No verdict is on a time from this on.
  int64_t verdicts_end_ = kBeforeAllTime;
  int64_t written_ = kBeforeAllTime;
  int64_t latest_ = kBeforeAllTime;
  /// By Origin::source: the late tuples in a row of which no timekeeper knows.
  std::map<uint16_t, uint64_t> streaks_;
  bool warned_ = false;
  std::vector<Value> row_;
};

}  // namespace storm
