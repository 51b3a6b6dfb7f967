#pragma once

#include <simdjson.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/config/node.h"
#include "engine/tuple/nested.h"

namespace storm {

/// A way into a JSON document, such as `user.name`, `tags.0` or `tags[0]`.
class JsonPath {
 public:
  explicit JsonPath(std::string_view dotted);

  /// Moves `at` from the root to where the path leads, if it leads anywhere. A key that itself holds dots or
  /// brackets is found too. Of equal keys the last counts.
  /// It is a simdjson element or a Value.
  template <typename Json>
  bool follow(Json& at) const {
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

  static bool enter(Value& at, std::string_view key) {
    return move(at, at.kind() == Kind::Map ? find_entry(at, key) : std::nullopt);
  }
  static bool move(Value& at, const std::optional<Value>& found) {
    if (found) at = *found;
    return found.has_value();
  }
  static bool is_list(simdjson::dom::element at) { return at.is_array(); }
  static bool is_list(const Value& at) { return at.kind() == Kind::List; }
  static bool enter(simdjson::dom::element& at, size_t index) {
    return at.at(index).get(at) == simdjson::SUCCESS;
  }
  static bool enter(Value& at, size_t index) { return move(at, find_item(at, index)); }

  void add_step(size_t begin, size_t end, bool bracketed);
  template <typename Json>
  bool follow_from(Json& at, size_t first) const;

  std::string dotted_;
  std::vector<Step> steps_;
};

/// Those of a parser's `fields`, with their mistakes reported.
std::vector<JsonPath> plan_json_paths(std::span<const Node> sources, Diagnostics& diagnostics);

}  // namespace storm
