#pragma once

#include "operators/kit/join/joined_rows.h"
#include "operators/kit/join/key_groups.h"

namespace storm {

/// What a task of a co-group makes of the rows of each key.
class Joiner {
 public:
  virtual ~Joiner() = default;

  /// Takes keys until the groups have no more. `bounds` are those of their window, or none, and go in front
  /// of all that is emitted.
  virtual Coroutine join(KeyGroups& groups, std::span<const Value> bounds, Output& out) = 0;
};

/// How a co-group joins, as its options say.
struct JoinerPlan {
  /// What it emits, window bounds aside.
  std::vector<Field> fields;
  /// Each record must end in its row's origin.
  bool needs_origins = false;
  /// What it emits stems from all rows of a key together.
  bool whole_keys = false;
  /// It may remember something from one window to the next, which no checkpoint holds.
  bool has_variables = false;
  /// Is given the one stream that it emits on, as a list.
  std::function<std::unique_ptr<Joiner>(const JoinPlan&, std::span<const StreamSpec>, SpillStore&, Context&)>
      make;
};

/// Emits the joined rows. `bounds` are the fields that will go in front.
JoinerPlan plan_row_joiner(const JoinPlan& join, std::span<const Field> bounds, const Planning& planning);
/// Emits what `compute` makes of each key's joined rows.
JoinerPlan plan_computing_joiner(const JoinPlan& join, const Planning& planning);
/// Emits what the function in `buffer` does.
JoinerPlan plan_buffer_joiner(JoinPlan& join, const Planning& planning);

}  // namespace storm
