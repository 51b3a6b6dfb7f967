#pragma once

#include <nlohmann/json.hpp>

#include "engine/config/node.h"

namespace storm {

/// JSON has no NaN or infinity, so those become null.
inline nlohmann::ordered_json json_of(const Value& value) {
  if (value.is_text()) return value.as_text();
  if (value.is_int()) return value.as_int();
  if (value.is_float()) return value.as_float();
  return value.is_null() ? nlohmann::ordered_json() : nlohmann::ordered_json(value.as_bool());
}

inline nlohmann::ordered_json json_of(const Node& node) {
  if (!node.is_list() && !node.is_map()) return json_of(node.value());
  nlohmann::ordered_json json =
      node.is_list() ? nlohmann::ordered_json::array() : nlohmann::ordered_json::object();
  for (size_t i = 0; i < node.items.size(); ++i)
    (node.is_list() ? json[i] : json[node.keys[i].text]) = json_of(node.items[i]);
  return json;
}

}  // namespace storm
