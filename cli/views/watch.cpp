#include "cli/views/watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/views/console.h"
#include "cli/views/figures.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr size_t kIdColumns = 20;
constexpr size_t kGaugeColumns = 8;

std::string gauge(double share) {
  const auto full = static_cast<size_t>(std::lround(share * kGaugeColumns));
  return fmt::format("{:.<{}} {:.2f}", std::string(full, '#'), kGaugeColumns, share);
}

std::vector<std::string> row_of(const ComponentStats& component, const Activity& activity, Duration length) {
  return {shortened(printable(component.id), kIdColumns),
          std::to_string(component.executors.size()),
          rounded(rate_of(component, activity, length)) + "/s",
          gauge(activity.capacity),
          fmt::format("{:.2f}", activity.blocked),
          component.is_spout ? "-" : rounded(static_cast<double>(activity.queued)),
          component.is_spout ? rounded(static_cast<double>(activity.backlog)) : "-"};
}

/// The positions of the `count` components with the greatest capacity, ascending.
std::vector<size_t> busiest(const std::vector<Activity>& activities, size_t count) {
  std::vector<size_t> positions(activities.size());
  std::iota(positions.begin(), positions.end(), size_t{0});
  std::ranges::stable_sort(positions, std::greater(), [&](size_t i) { return activities[i].capacity; });
  positions.resize(std::min(count, positions.size()));
  std::ranges::sort(positions);
  return positions;
}

}  // namespace

std::string watch_table(const RunStats& stats, size_t most_lines) {
  constexpr size_t kHeadLines = 2;
  const TimelinePoint& latest = stats.latest;
  const std::vector<size_t> shown =
      busiest(latest.components, std::max(most_lines, kHeadLines + 1) - kHeadLines);
  std::vector<std::vector<std::string>> rows = {
      {"component", "executors", "rate", "capacity", "blocked", "queued", "backlog"}};
  for (const size_t i : shown)
    rows.push_back(row_of(stats.components[i], latest.components[i], latest.length));

  std::string title = fmt::format("{} at {}", printable(stats.topology), rounded(latest.time));
  if (shown.size() < stats.components.size())
    title += fmt::format(": the busiest {} of {} components", shown.size(), stats.components.size());
  return title + "\n" + format_table(rows, 1);
}

}  // namespace storm
