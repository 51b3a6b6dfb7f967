#include "cli/views/live_views.h"

#include <unistd.h>

namespace storm {
namespace {

using namespace std::chrono_literals;

/// In real time, since a simulation may end thousands of intervals a second.
Duration gap_between_tables(bool in_place, bool simulated) {
  if (in_place) return 50ms;
  return simulated ? 1s : 0s;
}

RunStats stats_at_start(const Plan& plan) {
  RunStats stats{plan.name};
  for (const Component& component : plan.components) {
    if (component.hidden) continue;
    stats.components.push_back({component.id, component.spec->name, component.is_spout(),
                                std::vector<ExecutorStats>(component.executors.size()),
                                std::vector<TaskStats>(component.tasks)});
  }
  stats.latest.components.resize(stats.components.size());
  return stats;
}

}  // namespace

LiveViews::LiveViews(bool watch, std::optional<uint16_t> metrics_port, bool simulated, const Plan& plan,
                     StatusArea& status)
    : status_(status), watching_(watch), tables_(gap_between_tables(in_place_, simulated)) {
  if (metrics_port) metrics_.emplace(*metrics_port, stats_at_start(plan));
  if (watching_ && in_place_)
    status_.set_table(watch_table(stats_at_start(plan), StatusArea::table_height()));
}

void LiveViews::update(const RunStats& stats) {
  if (metrics_) metrics_->publish(stats);
  if (!watching_ || !tables_.allows(std::chrono::steady_clock::now().time_since_epoch())) return;
  if (in_place_) {
    status_.set_table(watch_table(stats, StatusArea::table_height()));
  } else {
    status_.write(STDERR_FILENO, watch_table(stats) + "\n");
  }
}

void LiveViews::finish(const RunStats& stats) {
  if (!watching_) return;
  status_.set_table("");
  status_.write(STDERR_FILENO, watch_table(stats));
}

}  // namespace storm
