#pragma once

#include "engine/plan/plan.h"

namespace storm {

/// Warns of what runs but gives wrong answers, such as a key that is split over tasks and never merged.
void lint(const Plan& plan, Diagnostics& diagnostics);

/// Warns of groupings into a join that keep equal keys apart or repeat rows.
void lint_join(const Plan& plan, const Component& join, const Keying& keying, Diagnostics& diagnostics);

/// Warns of rows that would never be seen: those that nothing reads, and those that wait for the end of an
/// endless input. The plan must have its default sink.
void lint_silence(const Plan& plan, Diagnostics& diagnostics);

/// The hint that names the grouping which keeps a key of these fields in one task.
std::string advise_grouping(std::span<const std::string> key);

/// Which parts of the key decide the task on this edge. Nothing if something else has a say.
std::optional<std::vector<size_t>> deciding_parts(const Plan& plan, const Edge& edge, const Keying& keying);

/// Warns of windows and event time that do not work together as they seem to.
void lint_time(const Plan& plan, Diagnostics& diagnostics);

}  // namespace storm
