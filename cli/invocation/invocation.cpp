#include "cli/invocation/invocation.h"

#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "cli/invocation/followed_outputs.h"
#include "cli/invocation/interrupts.h"
#include "cli/views/console.h"
#include "cli/views/live_views.h"
#include "cli/views/progress_bar.h"
#include "cli/views/report/report.h"
#include "cli/views/stats_table.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/plan/inputs.h"
#include "engine/plan/rebalance.h"
#include "engine/topology/loader.h"

namespace storm {
namespace {

/// One for each core that the process may use, but no more than can be kept busy. A reader of files has work
/// for all.
size_t default_threads(const Plan& plan) {
  size_t tasks = 0;
  for (const Component& component : plan.components)
    tasks += component.as_spout.lifetime == Lifetime::Files ? usable_cores() : component.tasks;
  return std::min(tasks, usable_cores());
}

/// Reads the topology again, and says what becomes of it. Updates `running` and gives true if it is applied.
bool reload(const DocumentSource& arguments, const Topology& original, Plan& running, StatusArea& status) {
  Diagnostics diagnostics;
  const std::optional<Topology> now = load_topology(arguments, diagnostics);
  std::optional<Plan> placed;
  if (now && !diagnostics.has_errors()) placed = rebalanced(running, original, *now, diagnostics);
  if (diagnostics.has_errors()) status.write(STDERR_FILENO, diagnostics.render());
  if (!placed) {
    status.log("the rebalance is refused, and the run goes on as it was");
    return false;
  }
  std::vector<std::string> changes;
  for (size_t i = 0; i < running.components.size(); ++i) {
    const size_t before = running.components[i].executors.size();
    const Component& component = placed->components[i];
    if (component.hidden || component.executors.size() == before) continue;
    changes.push_back(fmt::format("{} from {} to {}", quote(component.id), before,
                                  count_of(component.executors.size(), "executor")));
  }
  status.log(changes.empty() ? "nothing is rebalanced" : "rebalanced " + join(changes));
  running = std::move(*placed);
  return !changes.empty();
}

}  // namespace

size_t usable_cores() {
  cpu_set_t cores;
  return static_cast<size_t>(sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                             : CPU_SETSIZE);
}

Invocation::Invocation(const RunArguments& arguments, const LoadedTopology& loaded)
    : arguments_(arguments), loaded_(loaded), settings_(arguments.settings) {
  if (arguments.stats_interval && arguments.stats_interval < std::chrono::milliseconds(1)) {
    throw UsageError("--stats-interval must be at least 1ms");
  }
  settings_.saves_state = arguments.state.has_value();
  settings_.state_folder = arguments.state;
  settings_.inputs = assign_inputs(loaded.plan, arguments.inputs, arguments.files);
  refuse_followed_outputs(loaded.plan, settings_, arguments);
}

RunStats Invocation::run(LocalOptions options, Continuity continuity) {
  StatusArea status;
  LiveViews views(arguments_.watch, arguments_.metrics_port, arguments_.simulate, loaded_.plan, status);
  Plan running = loaded_.plan;
  options.threads = arguments_.threads.value_or(default_threads(running));
  options.duration = arguments_.duration;
  options.stop_fd = catch_interrupts();
  options.log = [&](const std::string& message) { status.log(message); };
  options.also_read = loaded_.topology.files;
  for (const std::optional<std::string>& path : {arguments_.stats_json, arguments_.report}) {
    if (path) options.also_written.push_back(*path);
  }
  options.simulate = arguments_.simulate;
  options.hop = arguments_.hop.value_or(Duration());
  options.stats_interval = arguments_.stats_interval.value_or(options.stats_interval);
  options.rebalance = &catch_hangups();
  options.new_placement = [&] {
    return reload(arguments_.topology, loaded_.topology, running, status) ? std::optional(running)
                                                                          : std::nullopt;
  };
  if (can_redraw_stderr()) {
    options.on_progress = [&](const ReadProgress& progress, Instant now) {
      status.set_bar(progress_text(progress.done, progress.total, now));
    };
    if (isatty(options.stdout_fd) == 1)
      options.write_stdout = [&](int fd, std::string_view rows) { return status.write(fd, rows); };
  }
  if (views.any()) options.on_interval = [&](const RunStats& stats) { views.update(stats); };
  RunStats stats = run_locally(loaded_.plan, settings_, options, std::move(continuity));
  views.finish(stats);
  return stats;
}

void Invocation::report(const RunStats& stats, bool table_on_stdout,
                        std::span<const std::string> advice) const {
  for (const ComponentStats& component : stats.components) {
    const TaskStats total = component.total();
    const std::string id = quote(component.id);
    if (total.skipped > 0)
      log_line(fmt::format("warning: {} skipped {}", id, count_of(total.skipped, "bad record")));
    if (total.late > 0)
      log_line(fmt::format("warning: {} left out {}", id, count_of(total.late, "late tuple")));
  }
  const Plan& plan = loaded_.plan;
  if (table_on_stdout && !plan.prints() && std::ranges::any_of(plan.components, &Component::discards)) {
    print(stats_table(stats));
  } else if (arguments_.stats) {
    print_error(stats_table(stats));
  }
  if (arguments_.stats_json) write_file(*arguments_.stats_json, stats_json(stats));
  if (arguments_.report)
    write_file(*arguments_.report, report_page(plan, stats, arguments_.simulate, advice));
}

}  // namespace storm
