#pragma once

#include <optional>
#include <string_view>

#include "engine/tuple/text_store.h"

namespace storm {

/// The value of one JSON document, which may have what repair_json mends. Nothing if it is not valid, or
/// nested too deep. `store` keeps what the value refers to.
std::optional<Value> decode_json(std::string_view json, TextStore& store);
/// Valid JSON with no white space outside its strings.
std::string_view compact_json(std::string_view json, TextStore& store);

}  // namespace storm
