#pragma once

#include <string>
#include <string_view>

#include "engine/tuple/value.h"

namespace storm {

/// Numbers the ints 0, -1, 1, -2, … so that those near zero take few bytes.
constexpr uint64_t to_zigzag(int64_t number) {
  return static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
}
constexpr int64_t from_zigzag(uint64_t number) {
  return static_cast<int64_t>(number >> 1 ^ (0 - (number & 1)));
}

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
