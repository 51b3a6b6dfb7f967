#pragma once

#include <optional>

#include "engine/api/registry.h"
#include "engine/topology/topology.h"

namespace storm {

/// Which of its sender's streams it reads.
std::string stream_name(const StreamDef& def);

/// The type that a grouping names, whatever its letter case. Nothing if it names none or an unknown one.
/// Reports that, and keys that do not belong to the type.
std::optional<GroupingType> check_grouping(const GroupingDef& def, const Registry& registry,
                                           Diagnostics& diagnostics);

/// The stream that a grouping routes, and the bolt at its end.
struct GroupedStream {
  const Input& input;
  bool direct;
  /// The receiver's key as positions in the stream, if it is keyed and these tuples are its data.
  std::optional<std::vector<size_t>> key;
  size_t receiving_tasks = 1;
};

/// Resolves a checked grouping's fields, or chooses the grouping if its type was left out.
GroupingPlan plan_grouping(const GroupingDef& def, std::optional<GroupingType> type,
                           const GroupedStream& stream, const Registry& registry, Diagnostics& diagnostics);

/// "shuffle", "fields(word)", "custom(first-letter)".
std::string describe_grouping(const GroupingPlan& grouping, const Schema& schema);

}  // namespace storm
