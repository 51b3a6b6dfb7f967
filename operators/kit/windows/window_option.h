#pragma once

#include <optional>
#include <string>

#include "operators/kit/state/time_options.h"

namespace storm {

OptionSpec window_option();

/// A bolt's own windows, as its option `window` gives them.
struct WindowPlan : WindowSpec {
  /// On whose clock people are shown the bounds, if not in UTC.
  std::string zone;
};

std::optional<WindowPlan> plan_window(const Planning& planning);

/// Puts the bounds of a window before a schema's fields.
void add_window_fields(Schema& schema, const std::string& zone = {});
/// As apply_time, for a bolt with one stream so far, which gets the bounds.
void apply_window(const WindowPlan& window, const Planning& planning, BoltPlan& bolt,
                  LateFields late = LateFields::Common);

}  // namespace storm
