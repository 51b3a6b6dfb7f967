#include "engine/runtime/task/environment.h"

namespace storm {

Environment::Environment(const Plan& the_plan, const RunSettings& the_settings, const Clock& the_clock,
                         Sinks& the_sinks, Log log)
    : plan(the_plan),
      numbering(plan.numbering()),
      settings(the_settings),
      clock(the_clock),
      sinks(the_sinks),
      acker(plan.sources),
      shared(plan.components.size()),
      log_(std::move(log)) {
  for (size_t index = 0; index < plan.components.size(); ++index) {
    const Component& component = plan.components[index];
    for (size_t task = 0; component.is_source && task < component.tasks; ++task) {
      sources.emplace_back(sources.size(), numbering, component.id);
      spouts.push_back({index, task, component.is_spout() && component.any_tracked});
    }
    if (!component.traits().commits() || settings.state_lasts()) continue;
    // What has been committed is not read again, so the rows that came of it must stay.
    const std::vector<bool> reached = plan.downstream_of(index);
    for (size_t other = 0; other < reached.size(); ++other) {
      if (reached[other]) sinks.keep_whole_lines(plan.components[other].id);
    }
  }
  introduce_peers();
}

void Environment::introduce_peers() {
  const auto timed_by = [&](size_t source) { return plan.components[spouts[source].component].timed_by; };
  for (size_t one = 0; one < sources.size(); ++one) {
    for (size_t other = 0; other < sources.size() && timed_by(one); ++other) {
      if (other != one && timed_by(other) == timed_by(one)) sources[one].add_peer(sources[other]);
    }
  }
}

void Environment::log(const LogEntry& entry) {
  const std::scoped_lock lock(mutex_);
  log_(entry);
}

void Environment::say(Severity severity, const std::string& component, std::string_view topic,
                      const std::string& message) {
  const std::scoped_lock lock(mutex_);
  if (said_.emplace(component, topic).second) log_(LogEntry::labelled(severity, component, message));
}

void Environment::note_outage(const std::string& component, size_t task, std::optional<std::string> cause) {
  const std::scoped_lock lock(mutex_);
  if (cause) {
    outages_[component].try_emplace(task, Outage{clock.now(), std::move(*cause)});
  } else {
    outages_[component].erase(task);
  }
}

std::optional<Outage> Environment::outage_of(const std::string& component) {
  const std::scoped_lock lock(mutex_);
  std::optional<Outage> longest;
  for (const auto& [task, outage] : outages_[component]) {
    if (!longest || outage.since < longest->since) longest = outage;
  }
  return longest;
}

}  // namespace storm
