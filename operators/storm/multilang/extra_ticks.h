#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "engine/base/units.h"

namespace storm {

/// When to send the ticks that have a batching child let go of its last tuples. Behind the same tuple, they
/// come ever more slowly.
class ExtraTicks {
 public:
  Instant next() const { return next_; }
  bool is_slowest() const { return gap_ == kLongestGap; }
  /// Whether the latest came right behind this tuple.
  bool follows(uint64_t tuple) const { return behind_ == tuple; }

  void sent(uint64_t last_tuple, Instant now) {
    gap_ = follows(last_tuple) ? std::min(2 * gap_, kLongestGap) : kFirstGap;
    next_ = now + gap_;
    behind_ = last_tuple;
  }

  /// For a new child, which has had none.
  void restart() { behind_.reset(); }

 private:
  static constexpr Duration kFirstGap = std::chrono::milliseconds(1);
  static constexpr Duration kLongestGap = std::chrono::milliseconds(100);

  std::optional<uint64_t> behind_;
  Instant next_{};
  Duration gap_{};
};

}  // namespace storm
