#include "cli/views/stats_table.h"

#include <fmt/core.h>

#include "cli/views/console.h"
#include "cli/views/figures.h"
#include "engine/base/text.h"

namespace storm {

std::string stats_table(const RunStats& stats) {
  std::vector<std::vector<std::string>> rows = {{"component", "type", "executors", "tasks", "executed",
                                                 "emitted", "capacity", "blocked", "latency", "skew"}};
  for (const ComponentStats& component : stats.components) {
    const TaskStats total = component.total();
    rows.push_back({component.id, component.type, std::to_string(component.executors.size()),
                    std::to_string(component.tasks.size()),
                    component.is_spout ? "-" : with_commas(total.executed), with_commas(total.emitted),
                    fmt::format("{:.3f}", stats.share(component.most_busy())),
                    fmt::format("{:.3f}", stats.share(component.most_blocked())),
                    total.executed == 0 ? "-" : latency(component.execute_latency_ms()),
                    component.skew() == 0 ? "-" : fmt::format("{:.2f}", component.skew())});
  }
  return fmt::format("{}{} ran for {:.3f}s\n", format_table(rows, 2), printable(stats.topology),
                     to_seconds(stats.elapsed));
}

}  // namespace storm
