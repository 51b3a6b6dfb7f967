#include "engine/runtime/run_monitor.h"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr Duration kLookInterval = std::chrono::milliseconds(200);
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

}  // namespace

void RunMonitor::watch() {
  Sinks& sinks = environment_.sinks;
  if (!options_.simulate && options_.on_progress) look_at_ = kLookInterval;
  if (!options_.simulate && (options_.on_status || !leases_.empty())) look_at_ = {};
  std::array<pollfd, 5> fds = {
      {{options_.stop_fd.value_or(kIgnored), POLLIN, 0},
       {options_.rebalance != nullptr ? options_.rebalance->fd() : kIgnored, POLLIN, 0},
       {sinks.failure_fd(), POLLIN, 0},
       {sinks.stdout_pipe().value_or(kIgnored), 0, 0},
       {checkpointer_.fd(), POLLIN, 0}}};
  auto& [stop, rebalance, write_failed, stdout_gone, checkpoint_written] = fds;
  while (driver_.wait(
      fds, std::min({stop_at_, slow_drain_at_, look_at_, interval_end_, checkpointer_.next_step()}))) {
    const Instant now = environment_.clock.now();
    if (now >= interval_end_) end_interval(now);
    if (stop.revents != 0) {
      environment_.stopping = interrupted_ = true;
      stop.fd = kIgnored;
    }
    if (stop.revents != 0 || now >= stop_at_) begin_to_stop(now);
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
    if (now >= look_at_) look_around(now);
    if (!checkpointer_.step(driver_)) {
      environment_.log(LogEntry::labelled(Severity::Note, "",
                                          "stopped at a checkpoint; the same command goes on from there"));
      return;
    }
  }
}

RunStats RunMonitor::stats() {
  RunStats so_far;
  driver_.act([&](Instant now) { so_far = dataflow_.stats(now); });
  return so_far;
}

RunStatus RunMonitor::status(Instant now) {
  RunStatus status(environment_.plan);
  status.phase = stopping_ ? RunStatus::Phase::Stopping : RunStatus::Phase::Running;
  status.epoch = environment_.clock.epoch();
  status.taken = now;
  status.confirmed_at = checkpointer_.confirmed_at();
  status.unconfirmed_since = checkpointer_.unconfirmed_since();
  const RunStats counts = stats();
  for (size_t i = 0; i < status.components.size(); ++i) {
    ComponentStatus& component = status.components[i];
    const TaskStats total = counts.components[i].total();
    component.outage = environment_.outage_of(component.id);
    component.waiting = component.is_spout ? total.backlog : total.queued;
    if (!total.event_time) continue;
    const auto& [time, slowest] = *total.event_time;
    if (time != kBeforeAllTime) component.event_time = time;
    if (slowest) component.slowest_source = environment_.sources[slowest->source].name_of(slowest->split);
  }
  return status;
}

void RunMonitor::look_around(Instant now) {
  look_at_ = now + kLookInterval;
  for (const std::unique_ptr<Lease>& lease : leases_) {
    if (const std::optional<std::string> loss = lease->loss()) throw RunError(*loss);
  }
  if (options_.on_progress) options_.on_progress(environment_.read_progress, now);
  if (options_.on_status) options_.on_status(status(now));
}

void RunMonitor::end_interval(Instant now) {
  const Instant time = now / options_.stats_interval * options_.stats_interval;
  timeline_.add(stats(), time);
  interval_end_ = time + options_.stats_interval;
  if (options_.on_interval) options_.on_interval(timeline_.so_far());
}

void RunMonitor::begin_to_stop(Instant now) {
  stopping_ = true;
  stop_at_ = Instant::max();
  if (!options_.simulate) slow_drain_at_ = now + kSlowDrain;
  if (checkpointer_.stop_at_next()) return;
  checkpointer_.give_up(driver_);
  driver_.act([&](Instant at) {
    if (dataflow_.conductor().is_reading() && interrupted_) environment_.partial_windows.cut_input_short();
    dataflow_.conduct(&Conductor::stop_spouts, at);
  });
}

void RunMonitor::explain_slow_drain() {
  slow_drain_at_ = Instant::max();
  for (const ComponentStats& component : stats().components) {
    const uint64_t queued = component.total().queued;
    if (queued == 0) continue;
    environment_.say(Severity::Note, component.id, "drain",
                     fmt::format("still draining {}, and whatever the bolts before it hold",
                                 count_of(queued, "queued tuple")));
  }
}

/// Nothing counts as dealt with before it is in every output.
void RunMonitor::warn_of_lost_progress() {
  if (!checkpointer_.keeps_progress()) return;
  environment_.say(Severity::Warning, "stdout", "closed",
                   "closed, so no more progress is saved, and the next run repeats the rest of this one");
}

}  // namespace storm
