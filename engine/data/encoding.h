#pragma once

#include <string>
#include <string_view>

#include "engine/data/value.h"

namespace storm {

/// Appends it as LEB128.
void pack_unsigned(std::string& out, uint64_t number);

/// Appends bytes from which unpack gives the same value back. Equal keys (see as_key) pack equally.
void pack(std::string& out, const Value& value);

/// Removes one packed value from the front of `bytes`. Long text refers to those bytes.
Value unpack(std::string_view& bytes);

enum class Direction : uint8_t { Ascending, Descending };

/// Appends bytes that sort by memcmp as the values do by `compare`. No value's bytes begin another's,
/// so those of several values in a row sort by the first, then the second, and so on.
void append_sort_key(std::string& out, const Value& value, Direction direction = Direction::Ascending);

}  // namespace storm
