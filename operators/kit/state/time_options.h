#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/api/planning.h"

namespace storm {

/// A duration in whole milliseconds, from `least` up. Nothing if it is absent or has been reported.
std::optional<int64_t> read_milliseconds(const Planning& planning, const Node* node, std::string_view name,
                                         int64_t least);

/// Reads `time`, `lag`, `idle`, `leap` and `run-on`, wherever `find` has them, into a spec whose extent is
/// set.
void read_event_time(const Planning& planning, const std::function<const Node*(std::string_view)>& find,
                     WindowSpec& spec);

/// Those as the options of a bolt that takes its tuples in order of time, and what they say. Nothing if it
/// has no `time`.
std::vector<OptionSpec> time_options();
std::optional<WindowSpec> plan_time_order(const Planning& planning);

/// Which fields the stream `late` has.
enum class LateFields : uint8_t {
  /// Those that all inputs have.
  Common,
  /// Those of any, by name. A row has nulls in those that its own input lacks.
  All,
};

/// Gives a bolt whose streams so far are its results all that it needs to go by time: the engine's calls of
/// Bolt::advance, and the stream `late`.
void apply_time(const WindowSpec& spec, const Planning& planning, BoltPlan& bolt,
                LateFields late = LateFields::Common);

}  // namespace storm
