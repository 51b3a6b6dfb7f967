#pragma once

#include <simdjson.h>

#include <optional>
#include <string>
#include <vector>

namespace storm {

/// A way into a JSON document, such as `user.name` or `tags.0`.
class JsonPath {
 public:
  explicit JsonPath(std::string_view dotted);

  /// A key that itself holds dots is found too, if its first part leads nowhere. Of equal keys the last
  /// counts.
  std::optional<simdjson::dom::element> find(simdjson::dom::element root) const { return find_from(root, 0); }

  bool starts_with_index() const { return steps_.front().index.has_value(); }

 private:
  struct Step {
    /// In `dotted_`.
    size_t begin;
    size_t end;
    /// If it is a number.
    std::optional<size_t> index;
  };

  std::optional<simdjson::dom::element> find_from(simdjson::dom::element parent, size_t first) const;

  std::string dotted_;
  std::vector<Step> steps_;
};

}  // namespace storm
