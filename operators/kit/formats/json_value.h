#pragma once

#include <simdjson.h>

#include "engine/tuple/text_store.h"

namespace storm {

/// Objects and arrays become JSON text. `store` keeps what the value refers to.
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
    case element_type::BOOL:
      return Value::of_bool(json.get_bool().value_unsafe());
    case element_type::NULL_VALUE:
      return {};
    default:
      // Also a whole number too large for an int, which is likely an id and would lose digits as a float.
      return store.keep(simdjson::minify(json));
  }
}

}  // namespace storm
