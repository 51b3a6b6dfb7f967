#include "cli/views/report/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "cli/views/figures.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr double kLeft = 34;
constexpr double kWidth = 200;
constexpr double kTop = 6;
constexpr double kHeight = 56;
constexpr double kBottom = kTop + kHeight;
constexpr size_t kMostSteps = 128;
constexpr size_t kMostBars = 64;
constexpr double kWidestBar = 28;

/// The least round number that leaves room for `most`.
double round_top(double most) {
  const double unit = std::pow(10, std::floor(std::log10(most)));
  for (const double factor : {1.0, 1.2, 1.6, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (factor * unit >= most) return factor * unit;
  }
  return 10 * unit;
}

double y_of(double value, double top) {
  return kBottom - kHeight * value / top;
}

size_t group_size(size_t values, size_t most_groups) {
  return (values + most_groups - 1) / most_groups;
}

std::string axis_label(double x, std::string_view anchor, const std::string& text) {
  return fmt::format(R"(<text class="{}" x="{:.0f}" y="{}">{}</text>)", anchor, x, kBottom + 13, text);
}

std::string framed(const std::string& content, std::string_view hue, double top) {
  std::string svg =
      fmt::format(R"(<svg class="chart {}" viewBox="0 0 {} {}">)", hue, kLeft + kWidth + 2, kBottom + 16);
  for (const double level : {0.0, top / 2, top}) {
    svg +=
        fmt::format(R"(<path class="grid" d="M{} {:.0f}h{}"/><text class="end" x="{}" y="{:.0f}">{}</text>)",
                    kLeft, y_of(level, top), kWidth, kLeft - 4, y_of(level, top) + 3, rounded(level));
  }
  return svg + content + "</svg>";
}

struct Step {
  Instant end{};
  double mean = 0;
  double most = 0;
};

std::vector<Step> steps_of(std::span<const Duration> lengths, std::span<const double> values) {
  std::vector<Step> steps;
  const size_t group = group_size(values.size(), kMostSteps);
  Instant start{};
  for (size_t first = 0; first < values.size(); first += group) {
    Step step{start};
    for (size_t i = first; i < std::min(first + group, values.size()); ++i) {
      step.end += lengths[i];
      step.mean += values[i] * to_seconds(lengths[i]);
      step.most = std::max(step.most, values[i]);
    }
    step.mean = step.end > start ? step.mean / to_seconds(step.end - start) : step.most;
    start = steps.emplace_back(step).end;
  }
  return steps;
}

/// Path data from the left of the chart to its right.
std::string outline(const std::vector<Step>& steps, double Step::* level, double top) {
  const double whole = to_seconds(steps.back().end);
  std::string path = fmt::format("M{} {:.1f}", kLeft, y_of(steps.front().*level, top));
  for (size_t i = 1; i < steps.size() && whole > 0; ++i) {
    if (steps[i].*level == steps[i - 1].*level) continue;
    path += fmt::format("H{:.1f}V{:.1f}", kLeft + kWidth * to_seconds(steps[i - 1].end) / whole,
                        y_of(steps[i].*level, top));
  }
  return path + fmt::format("H{}", kLeft + kWidth);
}

}  // namespace

std::string time_chart(const TimeChart& chart) {
  const double top = round_top(std::max(chart.least_top, std::ranges::max(chart.values)));
  const std::vector<Step> steps = steps_of(chart.lengths, chart.values);
  std::string svg =
      fmt::format(R"(<path class="area" d="{}V{}H{}Z"/><path class="line" d="{}"/>)",
                  outline(steps, &Step::mean, top), kBottom, kLeft, outline(steps, &Step::most, top));
  if (std::ranges::any_of(chart.dashed, [](double value) { return value > 0; })) {
    svg += fmt::format(R"(<path class="blocked" d="{}"/>)",
                       outline(steps_of(chart.lengths, chart.dashed), &Step::mean, top));
  }
  const Instant end = steps.back().end;
  svg += axis_label(kLeft, "start", "0s");
  if (end > Instant())
    svg += axis_label(kLeft + kWidth / 2, "middle", rounded(end / 2)) +
           axis_label(kLeft + kWidth, "end", rounded(end));
  return framed(svg, chart.hue, top);
}

std::string task_chart(std::span<const double> tuples, std::string_view hue) {
  const double top = round_top(std::max(2.0, std::ranges::max(tuples)));
  const size_t group = group_size(tuples.size(), kMostBars);
  const double pitch = kWidth / static_cast<double>(group_size(tuples.size(), group));
  const double width = std::min(kWidestBar, pitch * 0.8);
  std::string svg;
  double centre = kLeft + pitch / 2;
  for (size_t first = 0; first < tuples.size(); first += group) {
    const std::span<const double> tasks = tuples.subspan(first, std::min(group, tuples.size() - first));
    const auto busiest = std::ranges::max_element(tasks);
    // A task with any tuples at all can be told from an idle one.
    const double height = *busiest > 0 ? std::max(0.7, kBottom - y_of(*busiest, top)) : 0;
    svg += fmt::format(
        R"(<rect class="bar" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"><title>task {}: {}</title></rect>)",
        centre - width / 2, kBottom - height, width, height,
        first + static_cast<size_t>(busiest - tasks.begin()), with_commas(static_cast<uint64_t>(*busiest)));
    centre += pitch;
  }
  svg += axis_label(kLeft + pitch / 2, "middle", "0");
  if (tuples.size() > 1) {
    svg += axis_label(kLeft + kWidth - (pitch - width) / 2, "end", std::to_string(tuples.size() - 1));
  }
  return framed(svg, hue, top);
}

}  // namespace storm
