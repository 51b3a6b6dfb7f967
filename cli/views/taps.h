#pragma once

#include <map>
#include <mutex>
#include <span>

#include "engine/plan/plan.h"
#include "operators/kit/formats/json_rows.h"

namespace storm {

/// The streams that `--tap` names. Any thread may call it.
class Taps {
 public:
  /// Each is `ID` or `ID:STREAM`. Throws a UsageError for one that the plan lacks.
  Taps(std::span<const std::string> names, const Plan& plan);

  bool empty() const { return taps_.empty(); }
  /// Each of these logs what it has to show.
  void show_fields(const Log& log) const;
  /// Of a stream of the component at that place in the plan: its first rows, and then one a second.
  void show_rows(size_t component, size_t stream, const Rows& rows, Instant now, const Log& log);
  void show_counts(const Log& log) const;

 private:
  struct Tapped {
    std::string component;
    /// As the user has named it.
    std::string name;
    const Schema* schema;
    JsonRows json;
    uint64_t rows = 0;
    Instant shown_at{};

    LogEntry entry(std::string message) const;
  };

  std::mutex mutex_;
  /// By component and stream.
  std::map<std::pair<size_t, size_t>, Tapped> taps_;
};

}  // namespace storm
