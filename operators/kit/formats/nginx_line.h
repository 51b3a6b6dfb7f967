#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/tuple/schema.h"
#include "engine/tuple/value.h"

namespace storm {

/// The fields of an access log, each with the type to give it, or Any if it stays text.
std::vector<Field> nginx_fields();

/// Splits a line of nginx's `combined` format, which is Apache's too, into text for each of those fields.
/// Anything may follow the agent after a space, and a line may end before the referer. Null stands for
/// what is absent, for `-` bytes, and for the method and path of an odd request. Long text refers to the
/// line.
///
/// This gives what a pattern would, many times as fast as RE2 fills nine groups.
bool split_nginx_line(std::string_view line, std::span<Value> values);

}  // namespace storm
