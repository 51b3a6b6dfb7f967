#pragma once

#include <optional>
#include <string>

#include "engine/data/node.h"
#include "engine/topology/properties.h"

namespace storm {

/// Reads YAML in whose scalars `${key}`, `${key[0]}` and `${ENV-NAME}` stand for values, and `$${` for `${`.
/// A value is only ever text inside its scalar: it is not parsed, nor searched for further placeholders.
class Substitution {
 public:
  Substitution(Properties properties, Diagnostics& diagnostics)
      : properties_(std::move(properties)), diagnostics_(&diagnostics) {}

  /// As parse_yaml. A placeholder that has no value is reported and stays as it is.
  std::optional<Node> parse(SourceText source);

 private:
  void replace_in_tree(Node& node);
  void replace_in_scalar(Node& scalar);
  std::optional<std::string> value_of(const std::string& name, const Place& place) const;
  std::optional<std::string> property(const std::string& key, const Place& place) const;
  std::optional<std::string> list_item(const std::string& key, size_t index, const Place& place) const;

  Properties properties_;
  Diagnostics* diagnostics_;
  /// The bytes of all values put in so far.
  size_t inserted_ = 0;
};

}  // namespace storm
