#pragma once

#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace storm {

/// A way into a JSON document, such as `user.name` or `tags.0`.
class JsonPath {
 public:
  explicit JsonPath(std::string_view dotted);

  /// Moves `at` from the root to where the path leads, if it leads anywhere. A key that itself holds dots
  /// is found too. Of equal keys the last counts.
  bool follow(simdjson::dom::element& at) const {
    return (steps_.size() == 1 && enter(at, dotted_)) || follow_from(at, 0);
  }

  bool starts_with_index() const { return steps_.front().index.has_value(); }

 private:
  struct Step {
    /// In `dotted_`.
    size_t begin;
    size_t end;
    /// If it is a number.
    std::optional<size_t> index;
  };

  static bool enter(simdjson::dom::element& at, std::string_view key) {
    simdjson::dom::object object;
    if (at.get(object) != simdjson::SUCCESS) return false;
    bool found = false;
    for (auto entry = object.begin(), end = object.end(); entry != end; ++entry) {
      // Keys are too short to be worth a call of memcmp.
      if (!std::ranges::equal(entry.key(), key, [](char left, char right) { return left == right; }))
        continue;
      at = entry.value();
      found = true;
    }
    return found;
  }

  bool follow_from(simdjson::dom::element& at, size_t first) const;

  std::string dotted_;
  std::vector<Step> steps_;
};

}  // namespace storm
