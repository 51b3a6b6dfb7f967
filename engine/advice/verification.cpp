#include "engine/advice/verification.h"

#include <fcntl.h>

#include <algorithm>

#include "engine/advice/stand_ins.h"
#include "engine/plan/planner.h"
#include "engine/runtime/local_run.h"

namespace storm {
namespace {

using namespace std::chrono_literals;

/// Past these, running the operators again would take too long or blur the timeline.
constexpr double kMostReplayedTuples = 50e6;
constexpr double kMostReplayedSeconds = 2000;
/// A shorter load has too few intervals to show a queue that grows.
constexpr double kLeastReplayedSeconds = 2;
constexpr double kSteadySeconds = 10;

RunStats simulate(const Plan& plan, const RunConditions& conditions, Duration interval) {
  const FileDescriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  return run_locally(plan, conditions.settings,
                     {.stdout_fd = nowhere.get(),
                      .log = [](const LogEntry& /*entry*/) {},
                      .simulate = true,
                      .hop = conditions.hop,
                      .stats_interval = interval});
}

bool can_replay(const Workload& workload) {
  double tuples = 0;
  for (const Stage& stage : workload.stages) {
    const Component& component = *stage.component;
    if (component.traits().is_external() ||
        (component.is_spout() && component.as_spout.lifetime != Lifetime::Repeatable))
      return false;
    tuples += stage.tuples;
  }
  return tuples <= kMostReplayedTuples && workload.schedule_seconds() <= kMostReplayedSeconds;
}

void set_measured_costs(const Workload& workload, Plan& plan) {
  size_t stage = 0;
  for (Component& component : plan.components) {
    if (!component.hidden) component.cost = from_seconds(workload.stages[stage++].cost);
  }
}

/// Whether an executor was busy for a whole interval and had a queue to show for it, or had more to do
/// than the load left time for.
bool falls_behind(const RunStats& stats, size_t stage, double seconds) {
  const ComponentStats& component = stats.components[stage];
  const size_t executors = component.executors.size();
  const auto is_swamped = [&](const TimelinePoint& point) {
    const Activity& activity = point.components[stage];
    const uint64_t handled = component.is_spout ? activity.emitted : activity.executed;
    return activity.capacity > 0.995 &&
           activity.queued + activity.backlog > 2 * executors + handled / executors / 20;
  };
  return std::ranges::any_of(stats.timeline, is_swamped) ||
         to_seconds(component.most_busy()) > 1.02 * seconds;
}

/// Whether a spout reached the pending limit and built up a backlog behind it.
bool waits_for_acks(const ComponentStats& component, size_t limit) {
  const TaskStats total = component.total();
  return total.max_pending >= limit && component.peak_backlog > total.emitted / 50 + component.tasks.size();
}

void judge(const RunStats& stats, double seconds, size_t pending_limit, Verification& verification) {
  for (size_t stage = 0; stage < stats.components.size(); ++stage) {
    const bool limited = waits_for_acks(stats.components[stage], pending_limit);
    verification.pending_limited = verification.pending_limited || limited;
    if (limited || falls_behind(stats, stage, seconds)) verification.behind.push_back(stage);
    verification.peak_capacity = std::max(verification.peak_capacity, stats.components[stage].peak_capacity);
  }
}

/// Long enough to hold several tuples of the dearest stage, or its capacity would swing between 0 and 1.
Duration least_interval(const Workload& workload) {
  return std::max<Duration>(1s, from_seconds(10 * std::ranges::max(workload.stages, {}, &Stage::cost).cost));
}

double steady_seconds(const Workload& workload) {
  return std::max(kSteadySeconds, 4 * to_seconds(least_interval(workload)));
}

/// Runs the operators themselves again, if that can be done. A script may well fail on another clock.
std::optional<RunStats> replay(const Workload& workload, const Plan& plan, const RunConditions& conditions) {
  if (!conditions.may_replay || !can_replay(workload)) return std::nullopt;
  try {
    return simulate(plan, conditions, least_interval(workload));
  } catch (const RunError&) {
    return std::nullopt;
  }
}

RunStats simulate_steady(const Workload& workload, const Deployment& deployment,
                         const RunConditions& conditions) {
  const double seconds = steady_seconds(workload);
  const Moment steady{seconds, collect(workload.stages, &Stage::rate)};
  const auto tuples = collect(workload.flows, [&](const Flow& flow) { return flow.rate * seconds; });
  return simulate(stand_in_plan(workload, deployment, {steady}, tuples), conditions,
                  from_seconds(seconds / 4));
}

RunStats simulate_phases(const Workload& workload, const Deployment& deployment,
                         const RunConditions& conditions) {
  const std::vector<double> tuples = collect(workload.flows, &Flow::tuples);
  return simulate(stand_in_plan(workload, deployment, workload.schedule, tuples), conditions,
                  std::max(least_interval(workload), from_seconds(workload.schedule_seconds() / 100)));
}

}  // namespace

std::optional<Verification> verify_deployment(const Workload& workload, const Deployment& deployment,
                                              const Registry& registry, const RunConditions& conditions) {
  Diagnostics diagnostics;
  Topology topology = with_deployment(workload, deployment);
  topology.dry_run = DryRun::Everything;
  std::optional<Plan> plan = make_plan(topology, registry, diagnostics);
  if (!plan) return std::nullopt;
  set_measured_costs(workload, *plan);
  const size_t pending_limit = plan->config.max_spout_pending;
  Verification verification;
  if (!workload.schedule.empty() && workload.complete) {
    const std::optional<RunStats> replayed = replay(workload, *plan, conditions);
    const RunStats stats = replayed ? *replayed : simulate_phases(workload, deployment, conditions);
    for (const ComponentStats& component : stats.components)
      verification.saturated.push_back(component.saturated);
    const auto is_long = [](const Moment& moment) { return moment.seconds >= kLeastReplayedSeconds; };
    verification.replayed =
        replayed && workload.target == workload.peak && std::ranges::all_of(workload.schedule, is_long);
    if (verification.replayed) judge(stats, workload.schedule_seconds(), pending_limit, verification);
  }
  if (!verification.replayed)
    judge(simulate_steady(workload, deployment, conditions), steady_seconds(workload), pending_limit,
          verification);
  return verification;
}

}  // namespace storm
