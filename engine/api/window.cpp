#include "engine/api/window.h"

#include <fmt/core.h>

#include "engine/base/text.h"

namespace storm {

int64_t WindowSpec::start_of(int64_t end) const {
  if (calendar) return calendar->start_of(end);
  return shape == Shape::Stepping ? round_down(end - 1, length) : end - length;
}

int64_t WindowSpec::last_end(int64_t at) const {
  if (shape == Shape::Running || shape == Shape::Ordered) return pane_end(at);
  if (shape == Shape::Sessions) return at + length + 1;
  if (!calendar) return round_down(at, shape == Shape::Stepping ? length : slide) + length;
  int64_t end = pane_end(at + length);
  while (start_of(pane_end(end)) <= at) end = pane_end(end);
  while (start_of(end) > at) end = pane_start(end - 1);
  return end;
}

std::string WindowSpec::describe() const {
  std::string extent = fmt::format("slide: {}ms", slide);
  if (shape == Shape::Fixed) extent = fmt::format("length: {}ms, {}", length, extent);
  if (shape == Shape::Stepping) extent = fmt::format("length: {}ms, step: {}ms", length, slide);
  if (shape == Shape::Sessions) extent = fmt::format("gap: {}ms", length);
  if (shape == Shape::Ordered) extent = "in order";
  return fmt::format("{{{}{}{}}}", extent, calendar ? ", " + calendar->describe() : "",
                     time ? ", time: " + time->name : "");
}

std::string shown_window(std::string_view described) {
  std::string shown;
  std::optional<Duration> length;
  for (const std::string_view key : {"{length: ", "{slide: ", "{gap: ", ", slide: ", ", step: "}) {
    std::string_view rest = described;
    if (!take_prefix(rest, key)) continue;
    const std::string_view written = rest.substr(0, rest.find_first_of(",}"));
    const std::optional<Duration> extent = parse_duration(written);
    if (!extent) break;
    if (extent != length) shown.append(key).append(format_duration(*extent));
    length = extent;
    described = rest.substr(written.size());
  }
  return shown.append(described);
}

}  // namespace storm
