#pragma once

#include <lua.hpp>
#include <optional>
#include <string>

#include "engine/api/context.h"
#include "engine/api/rows.h"
#include "engine/base/text.h"
#include "operators/kit/lua/tables.h"

namespace storm::lua {

inline void push(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

inline void push(lua_State* lua, const Value& value) {
  switch (value.kind()) {
    case Kind::Null:
      return lua_pushnil(lua);
    case Kind::Bool:
      return lua_pushboolean(lua, static_cast<int>(value.as_bool()));
    case Kind::Int:
      return lua_pushinteger(lua, value.as_int());
    case Kind::Float:
      return lua_pushnumber(lua, value.as_float());
    case Kind::Text:
      return push(lua, value.as_text());
    case Kind::List:
    case Kind::Map:
      return push_table(lua, value);
  }
}

/// The value at an index of the stack, if a field can hold it and it is no table. Long text is valid while it
/// stays there.
inline std::optional<Value> to_scalar(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNIL:
      return Value();
    case LUA_TBOOLEAN:
      return Value::of_bool(lua_toboolean(lua, index) != 0);
    case LUA_TNUMBER:
      if (lua_isinteger(lua, index) != 0) return Value::of_int(lua_tointeger(lua, index));
      return Value::of_float(lua_tonumber(lua, index));
    case LUA_TSTRING: {
      constexpr uint64_t kHighBits = 0x8080'8080'8080'8080;
      size_t size = 0;
      const char* bytes = lua_tolstring(lua, index, &size);
      const Value text = Value::of_text({bytes, size});
      const bool short_ascii =
          text.is_inline_text() && ((text.low_bits() | text.high_bits()) & kHighBits) == 0;
      return short_ascii || is_utf8({bytes, size}) ? std::optional(text) : std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

/// The task that the value at an index of the stack names, if it is a whole number below `tasks`.
std::optional<uint32_t> to_task(lua_State* lua, int index, size_t tasks);
/// Why `to_task` refused it.
std::string describe_bad_task(lua_State* lua, int index, size_t tasks);

/// A row on which Lua failed, with the tuple shown behind the cause.
BadRecord bad_tuple(const Rows& rows, size_t row, const Schema& schema, std::string_view cause);

}  // namespace storm::lua
