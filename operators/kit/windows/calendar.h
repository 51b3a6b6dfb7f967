#pragma once

#include <memory>

#include "engine/api/window.h"
#include "operators/kit/types/zone.h"

namespace storm {

/// A length of time as a window's option gives it.
struct Extent {
  enum class Unit : uint8_t { Fixed, Weeks, Months };

  static constexpr int64_t kDay = 86'400'000;
  /// A month counts as the longest.
  static constexpr int64_t kMonth = 31 * kDay;

  int64_t milliseconds = 1;
  Unit unit = Unit::Fixed;

  bool operator==(const Extent&) const = default;
};

/// Panes and windows whose bounds follow the zone's clock, weeks from Monday and months from the first. With
/// `steps`, windows lie side by side.
std::shared_ptr<const Calendar> make_calendar(Zone zone, Extent pane, Extent length, bool steps);

}  // namespace storm
