#include "cli/views/report/report.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/views/figures.h"
#include "cli/views/report/charts.h"
#include "cli/views/report/diagram.h"
#include "cli/views/report/markup.h"
#include "engine/base/text.h"

namespace storm {
namespace {

/// The least scale of a chart of tuples, so that its middle is a whole number.
constexpr double kFewTuples = 2;
/// The skew from which the busiest task is worth naming.
constexpr double kUneven = 1.05;

std::string section(std::string_view id, std::string_view title, const std::string& note,
                    const std::string& content) {
  return fmt::format("<section id=\"{}\"><h2>{}</h2><p class=\"note\">{}</p>\n{}</section>\n", id, title,
                     note, content);
}

std::string table(std::initializer_list<std::string_view> headings, const std::string& rows) {
  std::string html = "<table><thead><tr>";
  for (const std::string_view heading : headings) html += fmt::format("<th>{}</th>", heading);
  return html + "</tr></thead><tbody>\n" + rows + "</tbody></table>\n";
}

std::string summary(const RunStats& stats, bool simulated) {
  size_t executors = 0;
  size_t tasks = 0;
  for (const ComponentStats& component : stats.components) {
    executors += component.executors.size();
    tasks += component.tasks.size();
  }
  const ComponentStats& busiest = *std::ranges::max_element(stats.components, {}, &ComponentStats::most_busy);
  std::string text = fmt::format("{} for {} with {}, {} and {}.", simulated ? "Simulated" : "Ran",
                                 rounded(stats.elapsed), count_of(stats.components.size(), "component"),
                                 count_of(executors, "executor"), count_of(tasks, "task"));
  if (busiest.most_busy() == Duration()) return text;
  return text + fmt::format(" The busiest is <b>{}</b>, at capacity {:.2f}.", escaped(busiest.id),
                            stats.share(busiest.most_busy()));
}

std::string advice_section(std::span<const std::string> advice) {
  if (advice.empty()) return "";
  std::string html = "<section id=\"advice\"><h2>Advice</h2>\n";
  for (const std::string& paragraph : advice) html += "<p>" + escaped(paragraph) + "</p>\n";
  return html + "</section>\n";
}

std::string chart_cell(const std::string& chart, const std::string& caption) {
  return fmt::format("<td>{}<small>{}</small></td>\n", chart, caption);
}

std::string load_cell(const ComponentStats& component) {
  const std::vector<double> tuples = collect(component.tasks, [&](const TaskStats& task) {
    return static_cast<double>(component.is_spout ? task.emitted : task.executed);
  });
  std::string caption = count_of(tuples.size(), "task");
  if (component.skew() >= kUneven) {
    caption =
        fmt::format("task {} has {}%, skew {:.2f}", std::ranges::max_element(tuples) - tuples.begin(),
                    rounded(100 * component.skew() / static_cast<double>(tuples.size())), component.skew());
  }
  return chart_cell(task_chart(tuples, "flow"), caption);
}

std::string charts_row(const RunStats& stats, size_t index) {
  const ComponentStats& component = stats.components[index];
  std::vector<Duration> lengths;
  std::vector<double> rates;
  std::vector<double> capacities;
  std::vector<double> blocked;
  std::vector<double> waiting;
  for (const TimelinePoint& point : stats.timeline) {
    const Activity& activity = point.components[index];
    lengths.push_back(point.length);
    rates.push_back(rate_of(component, activity, point.length));
    capacities.push_back(activity.capacity);
    blocked.push_back(activity.blocked);
    waiting.push_back(static_cast<double>(component.is_spout ? activity.backlog : activity.queued));
  }
  const std::string saturated =
      component.saturated > Duration() ? ", saturated " + rounded(component.saturated) : "";
  const std::string most_waiting =
      component.is_spout ? "backlog, peak " + rounded(static_cast<double>(component.peak_backlog))
                         : "queued, peak " + rounded(std::ranges::max(waiting));
  return fmt::format("<tr><th>{}<small>{} ×{}</small></th>\n", escaped(component.id), escaped(component.type),
                     component.executors.size()) +
         chart_cell(time_chart({lengths, rates, {}, "flow"}),
                    "peak " + rounded(std::ranges::max(rates)) + "/s") +
         chart_cell(time_chart({lengths, capacities, blocked, heat_of(component.peak_capacity)}),
                    fmt::format("peak {:.2f}{}", component.peak_capacity, saturated)) +
         chart_cell(time_chart({lengths, waiting, {}, "waiting", kFewTuples}), most_waiting) +
         load_cell(component) + "</tr>\n";
}

std::string totals_row(const RunStats& stats, const ComponentStats& component) {
  const TaskStats total = component.total();
  const double capacity = stats.share(component.most_busy());
  const auto cell = [](bool applies, const std::string& text) {
    return "<td>" + (applies ? text : "–") + "</td>";
  };
  return fmt::format(
      "<tr><th>{}</th><td>{}</td><td>{}</td>{}<td>{}</td><td "
      "class=\"{}\">{:.3f}</td><td>{:.3f}</td>{}{}</tr>\n",
      escaped(component.id), component.executors.size(), component.tasks.size(),
      cell(!component.is_spout, with_commas(total.executed)), with_commas(total.emitted), heat_of(capacity),
      capacity, stats.share(component.most_blocked()),
      cell(total.executed > 0, latency(component.execute_latency_ms())),
      cell(total.executed > 0, latency(component.queue_wait_ms())));
}

}  // namespace

std::string report_page(const Plan& plan, const RunStats& stats, bool simulated,
                        std::span<const std::string> advice) {
  std::string charts;
  std::string totals;
  for (size_t i = 0; i < stats.components.size(); ++i) {
    charts += charts_row(stats, i);
    totals += totals_row(stats, stats.components[i]);
  }
  const std::string sections =
      advice_section(advice) +
      section("topology", "Topology",
              "Capacity is the share of the run that a component's busiest executor spent executing:" +
                  heat_legend(),
              topology_diagram(plan, stats)) +
      section(
          "charts", "Over time and by task",
          "Each chart has its own scale. The dashed line is the share of time blocked by a full queue "
          "downstream.",
          table({"Component", "Tuples a second", "Capacity", "Tuples waiting", "Tuples by task"}, charts)) +
      section("totals", "Totals",
              "Latency is the time spent executing a tuple, and queue wait the time before that.",
              table({"Component", "Executors", "Tasks", "Executed", "Emitted", "Capacity", "Blocked",
                     "Latency", "Queue wait"},
                    totals));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} · storm-run</title>
<style>{1}</style></head>
<body><h1>{0}</h1><p class="note">{2}</p>
{3}</body></html>
)",
                     escaped(stats.topology), report_style(), summary(stats, simulated), sections);
}

}  // namespace storm
