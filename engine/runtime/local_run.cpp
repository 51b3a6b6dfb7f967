#include "engine/runtime/local_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"
#include "engine/runtime/checkpoint/task_states.h"
#include "engine/runtime/run_monitor.h"
#include "engine/runtime/schedule/simulator.h"
#include "engine/runtime/schedule/thread_pool.h"

namespace storm {
namespace {

void check_can_simulate(const Plan& plan) {
  for (const Component& component : plan.components) {
    if (!component.traits().is_external()) continue;
    throw UsageError(fmt::format("cannot simulate the {} {}, which runs in real time; put {} in its place",
                                 component.spec->name, quote(component.id),
                                 component.is_spout()
                                     ? "a generator with its rate, followed by work with its cost,"
                                     : "work with its cost"));
  }
}

void warn_of_foreign_state(Environment& environment) {
  for (const Component& component : environment.plan.components) {
    if (component.traits().keeps != Keeps::Foreign) continue;
    environment.say(Severity::Warning, component.id, "state",
                    fmt::format("a checkpoint cannot hold what a {} keeps, so that is lost when a run ends",
                                component.spec->name));
  }
}

/// Nothing if there is no reason to stop at barriers along the way. They would change a simulation's timing.
std::optional<Duration> barrier_interval(const Plan& plan, const Continuity& continuity, bool simulated) {
  const auto commits = [](const Component& component) { return component.traits().commits(); };
  const bool wanted =
      continuity.save_to != nullptr || (continuity.commits && std::ranges::any_of(plan.components, commits));
  return wanted && !simulated ? std::optional(continuity.interval) : std::nullopt;
}

}  // namespace

RunStats run_locally(const Plan& plan, const RunSettings& settings, const LocalOptions& options,
                     Continuity continuity) {
  if (options.simulate) check_can_simulate(plan);
  const RealClock real_clock;
  VirtualClock virtual_clock(continuity.resume_from ? continuity.resume_from->time : Duration());
  const Clock& clock = options.simulate ? static_cast<const Clock&>(virtual_clock) : real_clock;
  Sinks sinks(options.stdout_fd, options.write_stdout);
  Environment environment(plan, settings, clock, sinks, options.log);
  if (!options.simulate) environment.threads = options.threads;
  if (continuity.ledger) environment.transaction = &continuity.ledger->transaction();
  environment.tap = options.tap;
  Dataflow dataflow(environment, {options.hop, options.on_rows, options.threads});
  Timeline timeline;
  for (const std::string& path : options.also_read) sinks.will_read(path);
  for (const std::string& path : options.also_written) sinks.will_write(path);
  if (continuity.resume_from) restore_task_states(*continuity.resume_from, environment, dataflow);
  if (continuity.ledger) continuity.ledger->begin(continuity.resume_from.has_value());
  continuity.resume_from.reset();
  sinks.begin();
  if (continuity.save_to != nullptr) warn_of_foreign_state(environment);
  Checkpointer checkpointer(environment, dataflow, continuity.save_to, continuity.ledger.get(),
                            barrier_interval(plan, continuity, options.simulate));
  if (continuity.commits) checkpointer.resume_commits();
  bool interrupted = false;
  const auto supervise = [&](Driver&& driver) {
    RunMonitor monitor(driver, dataflow, environment, options, timeline, checkpointer, continuity.leases);
    monitor.watch();
    interrupted = monitor.was_interrupted();
  };
  try {
    if (options.simulate) {
      supervise(Simulator(dataflow, virtual_clock));
    } else {
      supervise(ThreadPool(dataflow, environment));
    }
    const bool stdout_closed = sinks.close(!interrupted);
    checkpointer.finish(continuity.commits && dataflow.done() && !stdout_closed);
  } catch (const RunError&) {
    RunStats so_far = timeline.finish(dataflow.stats(clock.now()));
    so_far.failed = true;
    if (options.on_failure) options.on_failure(so_far);
    throw;
  }
  for (const LogEntry& note : environment.partial_windows.notes()) environment.log(note);
  return timeline.finish(dataflow.stats(clock.now()));
}

}  // namespace storm
