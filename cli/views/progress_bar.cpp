#include "cli/views/progress_bar.h"

#include <fmt/core.h>

#include <cmath>

namespace storm {

std::string progress_text(uint64_t done, uint64_t total, Instant now) {
  constexpr size_t kWidth = 24;
  if (now < std::chrono::seconds(1) || done == 0 || done >= total) return "";
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const double seconds = to_seconds(now);
  const auto left = static_cast<int64_t>(std::ceil(seconds / share - seconds));
  return fmt::format(
      "[{:<{}}] {:2}%  {:.1f} MB/s  {}:{:02} left", std::string(static_cast<size_t>(share * kWidth), '#'),
      kWidth, static_cast<int>(share * 100), static_cast<double>(done) / 1e6 / seconds, left / 60, left % 60);
}

}  // namespace storm
