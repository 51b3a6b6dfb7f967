#pragma once

#include <simdjson.h>

#include <functional>
#include <string>

#include "engine/tuple/text_store.h"

namespace storm {

/// Makes the text of a whole number that no int holds, given its digits.
using Respelling = std::function<std::string(const std::string&)>;

/// Of any JSON. `store` keeps what the value refers to. A whole number too large for an int is likely an id
/// and would lose digits as a float, so it becomes text.
Value whole_value_of(simdjson::dom::element json, TextStore& store, const Respelling& respell = {});

/// The same, and faster for what is no object or array.
inline Value value_of(simdjson::dom::element json, TextStore& store) {
  using simdjson::dom::element_type;
  switch (json.type()) {
    case element_type::STRING: {
      // simdjson pads its strings too.
      const std::string_view text = json.get_string().value_unsafe();
      return store.keep(Value::of_padded_text(text.data(), text.size()));
    }
    case element_type::INT64:
      return Value::of_int(json.get_int64().value_unsafe());
    case element_type::DOUBLE:
      return Value::of_float(json.get_double().value_unsafe());
    default:
      return whole_value_of(json, store);
  }
}

}  // namespace storm
