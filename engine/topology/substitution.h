#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/config/node.h"
#include "engine/topology/properties.h"
#include "engine/topology/yaml.h"

namespace storm {

/// What is read as this very text.
std::string escape_placeholders(std::string text);

/// Reads YAML in whose scalars `${key}`, `${key[0]}` and `${ENV-NAME}` stand for values, and `$${` for `${`.
/// A value is only ever text inside its scalar: it is not parsed, nor searched for further placeholders.
class Substitution {
 public:
  Substitution(Properties properties, Diagnostics& diagnostics)
      : properties_(std::move(properties)), diagnostics_(&diagnostics) {}

  /// As parse_yaml. Nothing if a placeholder has no value, since all that rests on it would seem wrong too.
  std::optional<Node> parse(SourceText source);
  /// Whether the sources so far are too much together, which has been reported.
  bool is_past_limit() const;

 private:
  void replace_in_tree(Node& node);
  void replace_in_scalar(Node& scalar);
  std::optional<std::string> value_of(const std::string& name, const Place& place);
  std::optional<std::string> property(const std::string& key, const Place& place) const;
  std::optional<std::string> list_item(const std::string& key, size_t index, const Place& place);
  const Node& as_list(const std::string& key, const std::string& text);

  Properties properties_;
  /// The properties that have been read as lists; null if one is none.
  std::map<std::string, Node> lists_;
  Diagnostics* diagnostics_;
  YamlSize size_;
  /// The bytes of all values put in so far.
  size_t inserted_ = 0;
};

}  // namespace storm
