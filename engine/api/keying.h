#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/grouping.h"

namespace storm {

/// What a bolt that gathers rows by key needs of its inputs. The default grouping and lint follow from it.
struct Keying {
  enum class Result : uint8_t {
    /// A total of each key, which is wrong if the key's rows are spread over tasks or repeated.
    Totals,
    /// Some of the rows themselves, which a later stage can choose from again.
    Ranking,
    /// Rows of several inputs side by side, so equal keys of all of them must meet in one task.
    Join,
    /// Whatever it makes of each row and of those that its key had before, which no later stage can put
    /// right.
    Sequence,
  };

  struct Side {
    size_t input;
    /// A key that it lacks gives no rows.
    bool required;
  };

  /// How values are made one.
  enum class Fold : uint8_t { Sum, Min, Max, Other };

  std::vector<FieldRef> key;
  Result result = Result::Totals;
  /// Each task emits only this many.
  std::optional<size_t> top;
  /// The field by which that top is chosen.
  std::string top_by;
  /// Rows that tie with the last of that top are emitted too.
  bool keeps_ties = false;
  /// What would merge each of its results, were they partial; and the input fields that it can so merge.
  std::map<std::string, Fold> merged_by;
  std::multimap<std::string, Fold> merges;
  /// For each field of the key, or for none: see GroupingPlan::key_forms.
  std::vector<KeyFormFactory> forms;
  /// Of a join. One with itself has several that read the same input.
  std::vector<Side> sides;
  /// Of a join: what it emits stems from all the rows of a key together.
  bool whole_keys = false;

  std::vector<std::string> key_names() const { return collect(key, &FieldRef::name); }
};

}  // namespace storm
