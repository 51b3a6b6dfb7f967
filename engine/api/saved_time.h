#pragma once

#include "engine/api/window.h"
#include "engine/data/bytes.h"

namespace storm {

/// Reads what `put_int` wrote of a time or a window's bound, with which sums must not overflow.
inline int64_t saved_time(ByteReader& state) {
  constexpr int64_t kFurthest = int64_t{3} << 61;
  const int64_t time = state.integer();
  ByteReader::require(time == kBeforeAllTime || time == kAfterAllTime ||
                      (time > -kFurthest && time < kFurthest));
  return time;
}

}  // namespace storm
