#pragma once

#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace storm {

/// A way into a JSON document, such as `user.name`, `tags.0` or `tags[0]`.
class JsonPath {
 public:
  explicit JsonPath(std::string_view dotted);

  /// Moves `at` from the root to where the path leads, if it leads anywhere. A key that itself holds dots or
  /// brackets is found too. Of equal keys the last counts.
  bool follow(simdjson::dom::element& at) const {
    return (steps_.size() == 1 && enter(at, dotted_)) || follow_from(at, 0);
  }

  const std::string& text() const { return dotted_; }
  bool starts_with_index() const { return steps_.front().index.has_value(); }
  /// Whether it asks for every item, as `items[*]` and `items.*` do.
  bool has_wildcard() const;

 private:
  struct Step {
    /// In `dotted_`.
    size_t begin;
    size_t end;
    bool bracketed;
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

  void add_step(size_t begin, size_t end, bool bracketed);
  bool follow_from(simdjson::dom::element& at, size_t first) const;

  std::string dotted_;
  std::vector<Step> steps_;
};

}  // namespace storm
