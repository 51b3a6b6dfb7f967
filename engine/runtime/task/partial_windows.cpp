#include "engine/runtime/task/partial_windows.h"

#include <fmt/core.h>

#include <algorithm>

namespace storm {

void PartialWindows::add(const std::string& component, const Rows& rows) {
  const std::scoped_lock lock(mutex_);
  for (size_t row = 0; row < rows.size(); ++row) {
    const Value& start = rows.column(0)[row];
    const Value& end = rows.column(1)[row];
    if (!start.is_int() || !end.is_int()) continue;
    const Bounds bounds{start.as_int(), end.as_int()};
    Range& range = ranges_.try_emplace(component, Range{bounds, bounds}).first->second;
    range = {std::min(range.first, bounds), std::max(range.last, bounds)};
  }
}

std::vector<LogEntry> PartialWindows::notes() {
  const auto text = [](Bounds bounds) {
    return fmt::format("from {} to {}", format_time(bounds.first), format_time(bounds.second));
  };
  const std::scoped_lock lock(mutex_);
  std::vector<LogEntry> notes;
  notes.reserve(ranges_.size());
  for (const auto& [component, range] : ranges_) {
    notes.push_back(LogEntry::labelled(
        Severity::Note, component,
        range.first == range.last
            ? fmt::format("the signal has cut the window {} short, so its rows are partial",
                          text(range.first))
            : fmt::format("the signal has cut windows short, so their rows are partial: the first is {}, and "
                          "the last {}",
                          text(range.first), text(range.last))));
  }
  return notes;
}

}  // namespace storm
