#pragma once

#include <string>
#include <string_view>

#include "engine/tuple/value.h"

namespace storm {

/// With no spaces. JSON has no NaN or infinity, so those become null.
void append_json(std::string& out, const Value& value);
/// In quotes.
void append_json_string(std::string& out, std::string_view text);

}  // namespace storm
