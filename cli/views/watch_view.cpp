#include "cli/views/watch_view.h"

#include <unistd.h>

#include "cli/views/log.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

/// In real time, since a simulation may end thousands of intervals a second.
Duration gap_between_tables(bool in_place, bool simulated) {
  if (in_place) return 50ms;
  return simulated ? 1s : 0s;
}

}  // namespace

WatchView::WatchView(bool simulated, const Plan& plan, StatusArea& status)
    : status_(status), tables_(gap_between_tables(in_place_, simulated)) {
  if (in_place_) status_.set_table(watch_table(stats_at_start(plan), StatusArea::table_height()));
}

void WatchView::update(const RunStats& stats) {
  if (!tables_.allows(std::chrono::steady_clock::now().time_since_epoch())) return;
  if (in_place_) {
    status_.set_table(watch_table(stats, StatusArea::table_height()));
  } else {
    status_.write(STDERR_FILENO, log_text(watch_table(stats) + "\n"));
  }
}

void WatchView::finish(const RunStats& stats) {
  status_.set_table("");
  status_.write(STDERR_FILENO, log_text(watch_table(stats)));
}

}  // namespace storm
