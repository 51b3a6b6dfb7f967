#include "engine/runtime/local_run.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"
#include "engine/runtime/checkpoint/checkpointer.h"
#include "engine/runtime/checkpoint/task_states.h"
#include "engine/runtime/schedule/simulator.h"
#include "engine/runtime/schedule/thread_pool.h"
#include "engine/stats/timeline.h"

namespace storm {
namespace {

constexpr Duration kProgressInterval = std::chrono::milliseconds(200);
constexpr Duration kSlowDrain = std::chrono::seconds(5);
constexpr int kIgnored = -1;

/// Whether rows go somewhere besides stdout: to a file, a broker or a child that is the end of its branch.
bool has_other_outlet(const Plan& plan) {
  return std::ranges::any_of(plan.components, [&](const Component& component) {
    const bool ends_branch = std::ranges::all_of(component.outputs, [&](size_t edge) {
      return plan.stream_of(plan.edges[edge]).name == kErrorsStream;
    });
    if (component.is_sink()) return !component.prints() && !component.discards() && !component.hidden;
    return component.traits().is_external() && ends_branch && !component.is_spout();
  });
}

/// Watches over a run from the caller's thread: it keeps the timeline, and acts on all that comes from
/// outside.
class RunMonitor {
 public:
  RunMonitor(Driver& driver, Dataflow& dataflow, Environment& environment, const LocalOptions& options,
             Timeline& timeline, Checkpointer& checkpointer)
      : driver_(driver),
        dataflow_(dataflow),
        environment_(environment),
        options_(options),
        timeline_(timeline),
        checkpointer_(checkpointer) {}
  RunMonitor(const RunMonitor&) = delete;
  RunMonitor& operator=(const RunMonitor&) = delete;
  /// However the run ends, the driver waits for the turns under way, so an endless script must give up.
  ~RunMonitor() { environment_.stopping = true; }

  bool was_interrupted() const { return interrupted_; }

  /// Returns when the driver is done, or there is no point in going on.
  void watch() {
    Sinks& sinks = environment_.sinks;
    std::array<pollfd, 5> fds = {
        {{options_.stop_fd.value_or(kIgnored), POLLIN, 0},
         {options_.rebalance != nullptr ? options_.rebalance->fd() : kIgnored, POLLIN, 0},
         {sinks.failure_fd(), POLLIN, 0},
         {sinks.stdout_pipe().value_or(kIgnored), 0, 0},
         {checkpointer_.fd(), POLLIN, 0}}};
    auto& [stop, rebalance, write_failed, stdout_gone, checkpoint_written] = fds;
    while (driver_.wait(
        fds, std::min({stop_at_, slow_drain_at_, progress_at_, interval_end_, checkpointer_.next_step()}))) {
      const Instant now = environment_.clock.now();
      if (now >= interval_end_) end_interval(now);
      if (stop.revents != 0) {
        environment_.stopping = interrupted_ = true;
        stop.fd = kIgnored;
      }
      if (stop.revents != 0 || now >= stop_at_) {
        if (!checkpointer_.stop_at_next()) stop_spouts();
        stop_at_ = Instant::max();
        if (!options_.simulate) slow_drain_at_ = now + kSlowDrain;
      }
      if (now >= slow_drain_at_) explain_slow_drain();
      if (rebalance.revents != 0) {
        options_.rebalance->lower();
        if (const std::optional<Plan> placed = options_.new_placement()) driver_.rebalance(*placed);
      }
      const bool lost_rows = write_failed.revents != 0 && sinks.check();
      if (lost_rows || stdout_gone.revents != 0) {
        if (!has_other_outlet(environment_.plan)) return;
        if (lost_rows) warn_of_lost_progress();
        stdout_gone.fd = kIgnored;
      }
      if (now >= progress_at_) {
        options_.on_progress(environment_.read_progress, now);
        progress_at_ = now + kProgressInterval;
      }
      if (!checkpointer_.step(driver_)) {
        environment_.log("note: stopped at a checkpoint; the same command goes on from there");
        return;
      }
    }
  }

 private:
  RunStats stats() {
    RunStats so_far;
    driver_.act([&](Instant now) { so_far = dataflow_.stats(now); });
    return so_far;
  }

  void end_interval(Instant now) {
    const Instant time = now / options_.stats_interval * options_.stats_interval;
    timeline_.add(stats(), time);
    interval_end_ = time + options_.stats_interval;
    if (options_.on_interval) options_.on_interval(timeline_.so_far());
  }

  void explain_slow_drain() {
    slow_drain_at_ = Instant::max();
    for (const ComponentStats& component : stats().components) {
      const uint64_t queued = component.total().queued;
      if (queued == 0) continue;
      environment_.say(Severity::Note, component.id, "drain",
                       fmt::format("still draining {}, and whatever the bolts before it hold",
                                   count_of(queued, "queued tuple")));
    }
  }

  void stop_spouts() {
    checkpointer_.give_up(driver_);
    driver_.act([&](Instant now) { dataflow_.stop_spouts(now); });
  }

  /// Nothing counts as dealt with before it is in every output.
  void warn_of_lost_progress() {
    if (!checkpointer_.keeps_progress()) return;
    environment_.say(Severity::Warning, "stdout", "closed",
                     "closed, so no more progress is saved, and the next run repeats the rest of this one");
  }

  Driver& driver_;
  Dataflow& dataflow_;
  Environment& environment_;
  const LocalOptions& options_;
  Timeline& timeline_;
  Checkpointer& checkpointer_;
  bool interrupted_ = false;
  Instant stop_at_ = options_.duration.value_or(Instant::max());
  Instant slow_drain_at_ = Instant::max();
  Instant progress_at_ = options_.on_progress && !options_.simulate ? kProgressInterval : Instant::max();
  Instant interval_end_ = options_.stats_interval;
};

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
  Dataflow dataflow(environment, {options.hop, options.on_rows, options.threads});
  Timeline timeline;
  for (const std::string& path : options.also_read) sinks.will_read(path);
  for (const std::string& path : options.also_written) sinks.will_write(path);
  if (continuity.resume_from) restore_task_states(*continuity.resume_from, environment, dataflow);
  continuity.resume_from.reset();
  sinks.begin();
  if (continuity.save_to != nullptr) warn_of_foreign_state(environment);
  Checkpointer checkpointer(environment, dataflow, continuity.save_to,
                            barrier_interval(plan, continuity, options.simulate));
  if (continuity.commits) checkpointer.resume_windows();
  bool interrupted = false;
  const auto supervise = [&](Driver&& driver) {
    RunMonitor monitor(driver, dataflow, environment, options, timeline, checkpointer);
    monitor.watch();
    interrupted = monitor.was_interrupted();
  };
  if (options.simulate) {
    supervise(Simulator(dataflow, virtual_clock));
  } else {
    supervise(ThreadPool(dataflow, environment));
  }
  const bool stdout_closed = sinks.close(!interrupted);
  checkpointer.finish(continuity.commits && dataflow.done() && !stdout_closed);
  return timeline.finish(dataflow.stats(clock.now()));
}

}  // namespace storm
