#include "cli/views/figures.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm {

using namespace std::chrono_literals;

std::string rounded(double amount) {
  for (const char* prefix : {"", "k", "M", "G", "T", "P"}) {
    if (amount < 999.5) return fmt::format("{:.3g}{}", amount, prefix);
    amount /= 1000;
  }
  return fmt::format("{:.3g}E", amount);
}

std::string rounded(Duration time) {
  if (time >= 1h) return fmt::format("{}h {:02}m", time / 1h, time % 1h / 1min);
  if (time >= 100s) return fmt::format("{}m {:02}s", time / 1min, time % 1min / 1s);
  if (time >= 999500us || time == 0s) return rounded(to_seconds(time)) + "s";
  return rounded(1000 * to_seconds(time)) + "ms";
}

std::string latency(double milliseconds) {
  if (milliseconds >= 1000) return fmt::format("{:.1f}s", milliseconds / 1000);
  if (milliseconds >= 1) return fmt::format("{:.1f}ms", milliseconds);
  return milliseconds >= 1e-3 ? fmt::format("{:.1f}us", milliseconds * 1e3)
                              : fmt::format("{:.1f}ns", milliseconds * 1e6);
}

std::string shortened(std::string_view text, size_t columns) {
  if (display_width(text) <= columns) return std::string(text);
  std::string_view rest = text;
  size_t kept = 0;
  for (size_t used = 0; !rest.empty(); kept = text.size() - rest.size()) {
    take_code_point(rest);
    used += display_width(text.substr(kept, text.size() - rest.size() - kept));
    if (used >= columns) break;
  }
  return std::string(text.substr(0, kept)) + "…";
}

double rate_of(const ComponentStats& component, const Activity& activity, Duration length) {
  const uint64_t tuples = component.is_spout ? activity.emitted : activity.executed;
  return ratio(static_cast<double>(tuples), to_seconds(length));
}

}  // namespace storm
