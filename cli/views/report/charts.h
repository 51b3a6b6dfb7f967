#pragma once

#include <span>
#include <string>
#include <string_view>

#include "engine/base/units.h"

// Small charts as SVG, all of one size. A `hue` is a class of the style sheet. Where there are more values
// than room, neighbours are drawn as one, and their greatest still shows.

namespace storm {

struct TimeChart {
  /// Each value holds for the stretch of time with the same position; they follow one another from 0.
  std::span<const Duration> lengths;
  std::span<const double> values;
  /// If any, drawn dashed on the same scale.
  std::span<const double> dashed;
  std::string_view hue;
  /// The scale reaches at least this high.
  double least_top = 1;
};

std::string time_chart(const TimeChart& chart);

/// A bar for the tuples of each task.
std::string task_chart(std::span<const double> tuples, std::string_view hue);

}  // namespace storm
