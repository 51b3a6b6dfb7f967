#pragma once

#include <lua.hpp>
#include <string_view>

namespace storm::lua {

/// Of the string at an index of the stack. It is valid while Lua holds that string.
inline std::string_view text_at(lua_State* lua, int index) {
  size_t size = 0;
  const char* bytes = lua_tolstring(lua, index, &size);
  return {bytes, size};
}

/// Puts the stack back as it was, however the scope is left.
class StackKeeper {
 public:
  explicit StackKeeper(lua_State* lua) : lua_(lua), top_(lua_gettop(lua)) {}
  StackKeeper(const StackKeeper&) = delete;
  StackKeeper& operator=(const StackKeeper&) = delete;
  ~StackKeeper() { lua_settop(lua_, top_); }

 private:
  lua_State* lua_;
  int top_;
};

/// Lua values by number from 0, which the registry keeps alive. The Lua state must outlive it.
class RegistryList {
 public:
  explicit RegistryList(lua_State* lua) : lua_(lua) {
    lua_newtable(lua_);
    reference_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
  }
  RegistryList(const RegistryList&) = delete;
  RegistryList& operator=(const RegistryList&) = delete;
  ~RegistryList() { luaL_unref(lua_, LUA_REGISTRYINDEX, reference_); }

  /// Pushes nil for a number that has no value.
  void push(size_t number) const {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, reference_);
    lua_rawgeti(lua_, -1, static_cast<lua_Integer>(number) + 1);
    lua_remove(lua_, -2);
  }

  /// Pops the value.
  void set(size_t number) const {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, reference_);
    lua_insert(lua_, -2);
    lua_rawseti(lua_, -2, static_cast<lua_Integer>(number) + 1);
    lua_pop(lua_, 1);
  }

 private:
  lua_State* lua_;
  int reference_ = LUA_NOREF;
};

}  // namespace storm::lua
