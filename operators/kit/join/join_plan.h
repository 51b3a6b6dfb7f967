#pragma once

#include <string>
#include <vector>

#include "engine/api/registry.h"
#include "operators/kit/join/comparator.h"
#include "operators/kit/state/time_order.h"

namespace storm {

/// One entry of `inputs`, or one copy of it in a self join. Several sides may read one input of the bolt.
struct JoinSide {
  size_t input = 0;
  std::string from;
  Schema schema;
  /// Positions in the schema.
  std::vector<size_t> key;
  std::string prefix;
  /// A key that it lacks gives no rows.
  bool required = true;
  Place place;
};

/// What all three joins have in common.
struct JoinPlan {
  std::vector<JoinSide> sides;
  /// By key column.
  std::vector<Comparison> compare;
  bool nulls_distinct = false;
  size_t memory = 0;

  std::vector<size_t> widths() const {
    return collect(sides, [](const JoinSide& side) { return side.schema.size(); });
  }
};

/// The options that plan_join and joined_fields read.
std::vector<OptionSpec> join_options();

/// Nothing if the inputs or their keys have mistakes.
std::optional<JoinPlan> plan_join(const Planning& planning);

/// The fields of all sides in a row, named by `declared-fields` or with their prefixes. The names must differ
/// from each other and from those `taken`.
std::vector<Field> joined_fields(const JoinPlan& join, const Planning& planning,
                                 std::span<const Field> taken = {});

/// Of rows that begin with those of the first input, whose windows they keep.
StreamSpec joined_stream(const JoinPlan& join, std::vector<Field> fields, const Planning& planning);

/// Gives the fields the names that an option lists, which must be as many as `expected` says in words.
void rename_fields(std::span<Field> fields, std::string_view option, std::string_view expected,
                   const Planning& planning);

/// With `whole_keys`, one task must see all the joined rows of a key.
Keying join_keying(const JoinPlan& join, const Planning& planning, bool whole_keys);
/// Its sides as a KeyedBolt takes them.
std::vector<Side> keyed_sides(const JoinPlan& join);

constexpr std::string_view kMixedKeysRemedy =
    "give both one type with \"types\" where they are parsed, or set \"compare\" to number for this key";

}  // namespace storm
