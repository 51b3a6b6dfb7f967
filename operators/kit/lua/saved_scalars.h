#pragma once

#include <cstdint>
#include <lua.hpp>

#include "engine/tuple/bytes.h"

namespace storm::lua {

/// What each saved value begins with. A scalar or the number of an object follows it. Checkpoints hold these
/// numbers.
enum class SavedTag : uint8_t { Nil, False, True, Integer, Float, String, Table, Function, MetatableKey };

inline void put_tag(SavedTag tag, ByteWriter& state) {
  state.put_count(static_cast<uint64_t>(tag));
}

/// Writes the value at an index of the stack with its tag, if it is nil, a bool, a number or text.
bool put_scalar(lua_State* lua, int index, ByteWriter& state);
/// Pushes what follows this tag, if it is that of one of those.
bool push_scalar(lua_State* lua, SavedTag tag, ByteReader& state);

}  // namespace storm::lua
