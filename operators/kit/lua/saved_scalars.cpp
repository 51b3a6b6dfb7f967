#include "operators/kit/lua/saved_scalars.h"

#include <bit>

#include "operators/kit/lua/stack.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {

bool put_scalar(lua_State* lua, int index, ByteWriter& state) {
  if (lua_isnil(lua, index)) {
    put_tag(SavedTag::Nil, state);
  } else if (lua_isboolean(lua, index)) {
    put_tag(lua_toboolean(lua, index) != 0 ? SavedTag::True : SavedTag::False, state);
  } else if (lua_isinteger(lua, index) != 0) {
    put_tag(SavedTag::Integer, state);
    state.put_int(lua_tointeger(lua, index));
  } else if (lua_type(lua, index) == LUA_TNUMBER) {
    put_tag(SavedTag::Float, state);
    state.put_count(std::bit_cast<uint64_t>(lua_tonumber(lua, index)));
  } else if (lua_type(lua, index) == LUA_TSTRING) {
    put_tag(SavedTag::String, state);
    state.put_bytes(text_at(lua, index));
  } else {
    return false;
  }
  return true;
}

bool push_scalar(lua_State* lua, SavedTag tag, ByteReader& state) {
  if (tag == SavedTag::Nil) lua_pushnil(lua);
  if (tag == SavedTag::False || tag == SavedTag::True) lua_pushboolean(lua, tag == SavedTag::True ? 1 : 0);
  if (tag == SavedTag::Integer) lua_pushinteger(lua, state.integer());
  if (tag == SavedTag::Float) lua_pushnumber(lua, std::bit_cast<double>(state.count()));
  if (tag == SavedTag::String) push(lua, state.bytes());
  return tag <= SavedTag::String;
}

}  // namespace storm::lua
