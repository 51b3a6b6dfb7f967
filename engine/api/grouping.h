#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/api/context.h"
#include "engine/api/rows.h"

namespace storm {

/// Which task gets which row.
struct Assignment {
  Buffer<uint32_t> tasks;
  /// The row that each entry of `tasks` is for, ascending. Left empty if every row goes to exactly one
  /// task, so that entry i is for row i.
  Buffer<uint32_t> rows;
};

/// Chooses receivers by what the rows hold. Every sending task has its own.
class Grouping {
 public:
  virtual ~Grouping() = default;

  /// Fills an empty assignment.
  virtual void choose(const Rows& rows, Assignment& assignment) = 0;
};

/// Is given the sending task's context and the number of receiving tasks.
using GroupingFactory = std::function<std::unique_ptr<Grouping>(Context&, size_t)>;

/// What stands for a value where keys are compared, such as its lower case. Every task has its own.
class KeyForm {
 public:
  virtual ~KeyForm() = default;

  /// The form of each value, valid until the next call. Null for one that has none: a sender routes it
  /// anywhere, and leaves it to the receiver to reject.
  virtual std::span<const Value> of(std::span<const Value> values) = 0;
};

using KeyFormFactory = std::function<std::unique_ptr<KeyForm>(Context&)>;

enum class GroupingType : uint8_t {
  Shuffle,
  None,
  Fields,
  PartialKey,
  All,
  Global,
  LocalOrShuffle,
  Direct,
  Custom,
  /// The task with the sender's own index. Only the plan uses it, to feed combiners.
  Forward,
};

/// By GroupingType, of those that a topology may name.
inline const std::vector<std::string>& grouping_names() {
  static const std::vector<std::string> kNames = {
      "shuffle", "none", "fields", "partial-key", "all", "global", "local-or-shuffle", "direct", "custom"};
  return kNames;
}

inline const std::string& name_of(GroupingType type) {
  return grouping_names().at(static_cast<size_t>(type));
}

/// A grouping as the plan resolved it.
struct GroupingPlan {
  GroupingType type = GroupingType::Shuffle;
  /// Positions in the stream of the fields that decide.
  std::vector<size_t> fields;
  /// For each of them, or for none: the form in which it is hashed, or null for the value as it is.
  std::vector<KeyFormFactory> key_forms;
  /// Of a custom grouping. One that is a script has no name, and may reject rows.
  std::string name;
  std::string script;
  GroupingFactory make;

  bool is_script() const { return type == GroupingType::Custom && name.empty(); }
};

}  // namespace storm
