#include "cli/invocation/invocation.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>

#include "cli/invocation/followed_outputs.h"
#include "cli/invocation/interrupts.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "cli/views/progress_bar.h"
#include "cli/views/report/report.h"
#include "cli/views/stats_table.h"
#include "cli/views/watch_view.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/plan/inputs.h"
#include "engine/plan/java_loading.h"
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

/// With the classes as they were, whatever has become of their jars.
std::optional<Topology> load_again(const DocumentSource& arguments, const LoadedTopology& original,
                                   Diagnostics& diagnostics) {
  std::optional<Topology> topology = load_topology(arguments, diagnostics);
  if (topology) load_classes(*topology, original.topology.class_path, *original.registry, diagnostics);
  return topology;
}

/// Reads the topology again, and says what becomes of it. Updates `running` and gives true if it is applied.
bool reload(const DocumentSource& arguments, const LoadedTopology& original, Plan& running,
            StatusArea& status) {
  Diagnostics diagnostics;
  const std::optional<Topology> now = load_again(arguments, original, diagnostics);
  std::optional<Plan> placed;
  if (now && !diagnostics.has_errors()) placed = rebalanced(running, original.topology, *now, diagnostics);
  if (diagnostics.has_errors()) status.write(STDERR_FILENO, log_text(diagnostics));
  if (!placed) {
    status.log({Severity::Warning, "", "the rebalance is refused, and the run goes on as it was"});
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
  status.log({.message = changes.empty() ? "nothing is rebalanced" : "rebalanced " + join(changes)});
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
    : arguments_(arguments),
      loaded_(loaded),
      settings_(arguments.settings),
      taps_(arguments.taps, loaded.plan) {
  settings_.saves_state = arguments.state.has_value();
  settings_.has_formatted_log = log_format() != LogFormat::Text;
  settings_.state_folder = arguments.state;
  settings_.inputs = assign_inputs(loaded.plan, arguments.inputs, arguments.files);
  refuse_followed_outputs(loaded.plan, settings_, arguments);
  if (arguments.listen) servers_.emplace_back(*arguments.listen, StatusServer::Pages::All, loaded.plan);
  if (arguments.metrics_port)
    servers_.emplace_back(ListenAddress{"127.0.0.1", *arguments.metrics_port}, StatusServer::Pages::Metrics,
                          loaded.plan);
}

bool Invocation::stand_by(const std::string& what, const std::function<bool()>& try_take) {
  constexpr Duration kPause = std::chrono::milliseconds(250);
  log_entry(
      LogEntry::labelled(Severity::Note, "", fmt::format("another run has {}, so this one stands by", what)));
  RunStatus status(loaded_.plan);
  status.phase = RunStatus::Phase::StandingBy;
  publish(status);
  pollfd interrupt{catch_interrupts(), POLLIN, 0};
  catch_hangups();
  const auto begun = std::chrono::steady_clock::now();
  do {
    poll_for({&interrupt, 1}, kPause);
    if (interrupt_status() ||
        std::chrono::steady_clock::now() - begun >= arguments_.duration.value_or(Duration::max()))
      return false;
  } while (!try_take());
  log_entry(LogEntry::labelled(Severity::Note, "", "taking over " + what));
  publish(RunStatus(loaded_.plan));
  return true;
}

RunStats Invocation::run(LocalOptions options, Continuity continuity) {
  StatusArea status;
  std::optional<WatchView> watch;
  if (arguments_.watch) watch.emplace(arguments_.simulate, loaded_.plan, status);
  Plan running = loaded_.plan;
  options.threads = arguments_.threads.value_or(default_threads(running));
  options.duration = arguments_.duration;
  options.stop_fd = catch_interrupts();
  options.log = [&](const LogEntry& entry) { status.log(entry); };
  options.also_read = loaded_.topology.files;
  for (const std::optional<std::string>& path : {arguments_.stats_json, arguments_.report}) {
    if (path) options.also_written.push_back(*path);
  }
  options.simulate = arguments_.simulate;
  options.hop = arguments_.hop.value_or(Duration());
  options.stats_interval = arguments_.stats_interval.value_or(options.stats_interval);
  options.rebalance = &catch_hangups();
  options.new_placement = [&] {
    return reload(arguments_.topology, loaded_, running, status) ? std::optional(running) : std::nullopt;
  };
  if (can_redraw_stderr()) {
    options.on_progress = [&](const ReadProgress& progress, Instant now) {
      status.set_bar(progress_text(progress.done, progress.total, now));
    };
    if (isatty(options.stdout_fd) == 1)
      options.write_stdout = [&](int fd, std::string_view rows) { return status.write(fd, rows); };
  }
  if (watch || !servers_.empty()) {
    options.on_interval = [&](const RunStats& stats) {
      publish(stats);
      if (watch) watch->update(stats);
    };
  }
  if (!servers_.empty()) options.on_status = [&](const RunStatus& latest) { publish(latest); };
  if (!taps_.empty()) {
    options.tap = [&](size_t component, size_t stream, const Rows& rows, Instant now) {
      taps_.show_rows(component, stream, rows, now, options.log);
    };
  }
  options.on_failure = [&](const RunStats& stats) {
    status.set_table("");
    status.set_bar("");
    taps_.show_counts(options.log);
    report_failure(stats);
  };
  taps_.show_fields(options.log);
  RunStats stats = run_locally(loaded_.plan, settings_, options, std::move(continuity));
  taps_.show_counts(options.log);
  if (watch) watch->finish(stats);
  return stats;
}

/// The cause of the failure is still to be told, and matters more.
void Invocation::report_failure(const RunStats& stats) const try {
  report(stats, false);
} catch (const RunError& error) {
  log_entry(LogEntry::labelled(Severity::Warning, "", error.what()));
}

void Invocation::report(const RunStats& stats, bool table_on_stdout,
                        std::span<const std::string> advice) const {
  for (const ComponentStats& component : stats.components) {
    const TaskStats total = component.total();
    const auto warn = [&](const std::string& message) {
      log_entry({Severity::Warning, component.id, message, fmt::format("warning: {} ", quote(component.id))});
    };
    if (total.skipped > 0) warn("skipped " + count_of(total.skipped, "bad record"));
    if (total.late > 0) warn("left out " + count_of(total.late, "late tuple"));
  }
  const Plan& plan = loaded_.plan;
  if (table_on_stdout && !plan.prints() && std::ranges::any_of(plan.components, &Component::discards)) {
    print(stats_table(stats));
  } else if (arguments_.stats) {
    print_error(log_text(stats_table(stats)));
  }
  if (arguments_.stats_json) write_file(*arguments_.stats_json, stats_json(stats));
  if (arguments_.report)
    write_file(*arguments_.report, report_page(plan, stats, arguments_.simulate, advice));
}

}  // namespace storm
