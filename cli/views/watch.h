#pragma once

#include <optional>
#include <string>

#include "engine/stats/stats.h"

namespace storm {

/// What `--watch` shows: the latest interval, with a row for each component. If that would take more than
/// `most_lines`, the least busy components are left out.
std::string watch_table(const RunStats& stats, size_t most_lines = SIZE_MAX);

/// Lets something happen at most once in each stretch of time.
class Throttle {
 public:
  explicit Throttle(Duration gap) : gap_(gap) {}

  bool allows(Instant now) {
    if (last_ && now - *last_ < gap_) return false;
    last_ = now;
    return true;
  }

 private:
  Duration gap_;
  std::optional<Instant> last_;
};

}  // namespace storm
