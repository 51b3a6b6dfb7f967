#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/config/diagnostics.h"
#include "engine/tuple/value.h"

namespace storm {

/// A part of a YAML document, with aliases and merges already resolved, that remembers its place.
struct Node {
  enum class Shape : uint8_t { Null, Scalar, List, Map };

  Shape shape = Shape::Null;
  /// A quoted scalar is text, whatever it looks like.
  bool quoted = false;
  std::string text;
  /// Of a scalar that had placeholders: its text before they were replaced.
  std::shared_ptr<const std::string> unresolved;
  Place place;
  /// The items of a list, or the values of a map.
  std::vector<Node> items;
  /// The keys of a map: distinct scalars, one for each item.
  std::vector<Node> keys;

  static Node scalar(std::string text, Place place);
  static Node empty(Shape shape, Place place);

  bool is_null() const { return shape == Shape::Null; }
  bool is_scalar() const { return shape == Shape::Scalar; }
  bool is_list() const { return shape == Shape::List; }
  bool is_map() const { return shape == Shape::Map; }

  const std::string& as_written() const { return unresolved ? *unresolved : text; }

  /// The value under a key, or null if there is none or this is no map.
  const Node* find(std::string_view key) const;
  Node* find(std::string_view key);
  /// Adds the entry to a map, or replaces its value.
  Node& set(const Node& key, Node value);
  /// Removes a key from a map, and gives its value.
  std::optional<Node> take(std::string_view key);

  /// The items of a list, or else this node alone.
  std::span<const Node> one_or_many() const { return is_list() ? std::span(items) : std::span(this, 1); }

  /// What a null or a scalar stands for. Text refers to this node. `007` and `no` are text.
  Value value() const;
};

/// Of the quoted scalar that the text begins with, quotes included. Nothing if it is never closed.
std::optional<size_t> quoted_scalar_size(std::string_view yaml);

}  // namespace storm
