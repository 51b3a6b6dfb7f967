#pragma once

#include <mutex>

#include "operators/kit/join/join_plan.h"

namespace storm {

/// Finds a key column that holds text on one side of a join and a number on another. Such keys go to
/// different tasks, so all tasks share this.
class KeyKinds {
 public:
  explicit KeyKinds(const JoinPlan& join) : join_(join) {}

  /// Takes note of a key that is text or a number. Throws a RunError if another side has had the other kind.
  void note(size_t side, size_t column, const Value& key, const std::string& place);

  void save(StateWriter& state);
  void restore(StateReader& state);

 private:
  struct Example {
    size_t side;
    size_t column;
    bool is_text;
    std::string words;
  };

  const JoinPlan& join_;
  std::mutex mutex_;
  std::vector<Example> examples_;
};

}  // namespace storm
