#pragma once

#include <optional>
#include <vector>

#include "engine/api/planning.h"

namespace storm {

/// Where apply_window puts the stream `late`.
constexpr size_t kLateIndex = 1;

OptionSpec window_option();

/// A bolt's own windows, as its option `window` gives them.
struct WindowPlan {
  WindowSpec spec;
  /// What a late tuple keeps: the fields that all inputs have. None if the clock decides.
  std::vector<FieldRef> late_fields;
  /// All of them if its windows close only when the input ends.
  AwaitedInputs awaited;
};

std::optional<WindowPlan> plan_window(const Planning& planning);

/// Puts the bounds of a window before a schema's fields.
void add_window_fields(Schema& schema);

/// Gives a bolt whose only stream so far is its results all that the windows need: the bounds, the
/// stream `late` behind it, and the engine's calls of Bolt::advance.
void apply_window(const WindowPlan& window, BoltPlan& bolt);

}  // namespace storm
