#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/base/units.h"

namespace storm::cluster {

/// A coordinator's answer to `storm-run cluster`, which may be of another release. So it travels as JSON, and
/// has the stats as they are shown.
struct Status {
  enum class Phase : uint8_t { Starting, Running, Paused, Failed, Finished };

  Phase phase = Phase::Starting;
  /// What it waits for, or why it has failed.
  std::string detail;
  /// The time of day of the last that is stored.
  std::optional<Duration> checkpoint;
  /// Why the next has not been written, or nothing.
  std::string checkpoint_error;
  std::vector<std::string> warnings;
  std::string stats_table;
  std::string stats_json;

  std::string_view phase_name() const;
  std::string json() const;
  /// Throws a RunError.
  static Status read(std::string_view json);
};

}  // namespace storm::cluster
