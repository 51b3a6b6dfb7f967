#include "cli/views/metrics.h"

#include <fmt/core.h>

#include <array>

#include "engine/base/text.h"

namespace storm {
namespace {

struct Sample {
  const ComponentStats& component;
  TaskStats total;
  const Activity& latest;
  std::string labels;
};

enum class Scope : uint8_t { All, Spouts, Bolts };

/// One with a name that ends in _total is a counter, and any other a gauge.
struct Metric {
  std::string_view name;
  std::string_view help;
  double (*value)(const Sample&);
  Scope scope = Scope::All;
};

template <uint64_t TaskStats::* kCount>
double count(const Sample& sample) {
  return static_cast<double>(sample.total.*kCount);
}

constexpr auto kMetrics = std::to_array<Metric>({
    {"executed_total", "Tuples taken in.", count<&TaskStats::executed>, Scope::Bolts},
    {"emitted_total", "Tuples given out.", count<&TaskStats::emitted>},
    {"transferred_total", "Copies of tuples sent to other tasks.", count<&TaskStats::transferred>},
    {"acked_total", "Tracked tuples that were acked.", count<&TaskStats::acked>},
    {"failed_total", "Tracked tuples that failed.", count<&TaskStats::failed>},
    {"skipped_total", "Bad records left out.", count<&TaskStats::skipped>},
    {"late_total", "Tuples too late for their window.", count<&TaskStats::late>, Scope::Bolts},
    {"remote_total", "Tuples taken in from other workers.", count<&TaskStats::remote>, Scope::Bolts},
    {"busy_seconds_total", "Time spent executing, summed over executors.",
     [](const Sample& sample) { return to_seconds(sample.total.busy); }},
    {"blocked_seconds_total", "Time spent waiting for room downstream, summed over executors.",
     [](const Sample& sample) { return to_seconds(sample.total.blocked); }},
    {"queue_wait_seconds_total", "Time spent in the queue, summed over executed tuples.",
     [](const Sample& sample) { return sample.total.queue_wait_s; }, Scope::Bolts},
    {"capacity_ratio", "The share of the last interval that the busiest executor spent executing.",
     [](const Sample& sample) { return sample.latest.capacity; }},
    {"blocked_ratio", "The largest share of the last interval that an executor waited for room downstream.",
     [](const Sample& sample) { return sample.latest.blocked; }},
    {"skew_ratio", "The busiest task's tuples over the mean, since the start.",
     [](const Sample& sample) { return sample.component.skew(); }},
    {"queued_tuples", "Tuples sent to the bolt and not yet executed.", count<&TaskStats::queued>,
     Scope::Bolts},
    {"backlog_tuples", "Tuples due from the spout and not yet emitted.", count<&TaskStats::backlog>,
     Scope::Spouts},
    {"executors", "Executors that run the component.",
     [](const Sample& sample) { return static_cast<double>(sample.component.executors.size()); }},
    {"tasks", "Tasks of the component.",
     [](const Sample& sample) { return static_cast<double>(sample.component.tasks.size()); }},
});

std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  for (const char c : value) {
    if (c == '"' || c == '\\' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + '"';
}

std::string heading(std::string_view name, std::string_view help) {
  return fmt::format("# HELP storm_{0} {1}\n# TYPE storm_{0} {2}\n", name, help,
                     name.ends_with("_total") ? "counter" : "gauge");
}

std::string line(std::string_view name, const std::string& labels, double value) {
  return fmt::format("storm_{}{{{}}} {}\n", name, labels, value);
}

}  // namespace

std::string prometheus_text(const RunStats& stats) {
  const std::string topology = label("topology", repair_utf8(stats.topology));
  std::vector<Sample> samples;
  samples.reserve(stats.components.size());
  for (size_t i = 0; i < stats.components.size(); ++i) {
    const ComponentStats& component = stats.components[i];
    samples.push_back({component, component.total(), stats.latest.components[i],
                       topology + "," + label("component", component.id)});
  }

  std::string text = heading("elapsed_seconds", "The time on the run's clock at which these figures held.") +
                     line("elapsed_seconds", topology, to_seconds(stats.elapsed));
  for (const Metric& metric : kMetrics) {
    text += heading(metric.name, metric.help);
    for (const Sample& sample : samples) {
      if (metric.scope != (sample.component.is_spout ? Scope::Bolts : Scope::Spouts))
        text += line(metric.name, sample.labels, metric.value(sample));
    }
  }
  return text;
}

std::string prometheus_text(const RunStatus& status, Instant now) {
  const std::string topology = label("topology", repair_utf8(status.topology));
  std::string text;
  const auto add = [&](std::string_view name, std::string_view help, double value) {
    text += heading(name, help) + line(name, topology, value);
  };
  const auto add_each = [&](std::string_view name, std::string_view help, auto value_of) {
    std::string lines;
    for (const ComponentStatus& component : status.components) {
      if (const std::optional<double> value = value_of(component))
        lines += line(name, topology + "," + label("component", component.id), *value);
    }
    if (!lines.empty()) text += heading(name, help) + lines;
  };
  add("healthy", "1 unless checkpoints or a broker have been failing for long.", status.problem(now) ? 0 : 1);
  add("standing_by", "1 while it waits for another run to end.",
      status.phase == RunStatus::Phase::StandingBy ? 1 : 0);
  if (status.confirmed_at)
    add("checkpoint_age_seconds", "The time since the last completed checkpoint or commit began.",
        to_seconds(now - *status.confirmed_at));
  add_each("event_time_seconds", "How far the bolt is in event time, since 1970.",
           [](const ComponentStatus& component) {
             return component.event_time ? std::optional(static_cast<double>(*component.event_time) / 1000)
                                         : std::nullopt;
           });
  add_each("broker_up", "0 while a task of the component waits for its broker.",
           [&](const ComponentStatus& component) {
             const bool is_known = component.has_broker && status.phase >= RunStatus::Phase::Running;
             return is_known ? std::optional(component.outage ? 0.0 : 1.0) : std::nullopt;
           });
  return text;
}

}  // namespace storm
