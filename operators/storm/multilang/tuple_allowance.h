#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/base/units.h"

namespace storm {

/// How many tuples a bolt's child may have yet to get past. Clients read ahead without bound while they wait
/// for task ids, so the pipe does not hold them back, and a checkpoint or a stop waits for all that they
/// have.
class TupleAllowance {
 public:
  static constexpr uint64_t kLeast = 2;
  static constexpr uint64_t kMost = 512;
  /// The child's work that the limit aims at.
  static constexpr Duration kWork = std::chrono::milliseconds(250);

  uint64_t limit() const { return limit_; }

  /// Takes the child's totals so far.
  void measure(uint64_t passed, Duration worked) {
    const uint64_t tuples = passed - passed_;
    const Duration time = std::max(worked - worked_, Duration(1));
    if (tuples == 0 || (tuples < limit_ && time < kWork)) return;
    const auto fitting = static_cast<uint64_t>(kWork * static_cast<int64_t>(tuples) / time);
    limit_ = std::clamp(fitting, kLeast, std::min(kGrowth * limit_, kMost));
    passed_ = passed;
    worked_ = worked;
  }

 private:
  /// A few quick tuples say little of the next hundreds.
  static constexpr uint64_t kGrowth = 4;

  uint64_t limit_ = kLeast;
  uint64_t passed_ = 0;
  Duration worked_{};
};

}  // namespace storm
