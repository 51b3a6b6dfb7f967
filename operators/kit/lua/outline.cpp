#include "operators/kit/lua/outline.h"

#include "operators/kit/lua/sandbox.h"

namespace storm::lua {

Outline::Outline(lua_State* lua) : lua_(lua), objects_(lua), contents_(lua) {
  lua_pushglobaltable(lua_);
  add(lua_gettop(lua_));
  lua_newtable(lua_);
  locals_holder_ = lua_topointer(lua_, -1);
  add(lua_gettop(lua_));
  lua_pop(lua_, 2);
  explore(true);
}

void Outline::complete() {
  explore(false);
  for (size_t number = 0; number < size(); ++number) {
    push_object(number);
    lua_newtable(lua_);
    const int content = lua_gettop(lua_);
    for_each(content - 1, [&](int key, int value) {
      lua_pushvalue(lua_, key);
      lua_pushvalue(lua_, value);
      lua_rawset(lua_, content);
    });
    contents_.set(number);
    lua_pop(lua_, 1);
  }
}

void Outline::add(int index) {
  if (!numbers_.try_emplace(lua_topointer(lua_, index), size()).second) return;
  lua_pushvalue(lua_, index);
  objects_.set(size() - 1);
}

void Outline::explore(bool as_library) {
  const auto consider = [&](int value) {
    if (lua_isfunction(lua_, value) && !as_library && is_of_library(value) &&
        lua_getupvalue(lua_, value, 1) != nullptr) {
      // Such as an iterator, whose state is out of reach.
      lua_pop(lua_, 1);
    } else if (lua_istable(lua_, value) || lua_isfunction(lua_, value)) {
      add(value);
    }
  };
  for (size_t number = 0; number < size(); ++number) {
    push_object(number);
    const int object = lua_gettop(lua_);
    if (lua_istable(lua_, object)) {
      for_each(object, [&](int key, int value) {
        if (is_plain_key(key)) consider(value);
      });
    } else if (!is_of_library(object)) {
      for (int upvalue = 1; const char* name = lua_getupvalue(lua_, object, upvalue); ++upvalue) {
        const void* identity = lua_upvalueid(lua_, object, upvalue);
        Local& local = locals_.try_emplace(name, Local{number, upvalue, identity}).first->second;
        local.has_namesake = local.has_namesake || local.identity != identity;
        consider(object + 1);
        lua_pop(lua_, 1);
      }
    }
    lua_pop(lua_, 1);
  }
}

bool Outline::is_of_library(int function) const {
  if (lua_iscfunction(lua_, function) != 0) return true;
  lua_Debug info;
  lua_pushvalue(lua_, function);
  lua_getinfo(lua_, ">S", &info);
  return std::string_view(info.source) == kLibraryChunkName;
}

std::optional<size_t> Outline::number_of(int index) const {
  if (!lua_istable(lua_, index) && !lua_isfunction(lua_, index)) return std::nullopt;
  const auto found = numbers_.find(lua_topointer(lua_, index));
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

bool Outline::is_plain_key(int index) const {
  const int type = lua_type(lua_, index);
  return type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TBOOLEAN || type == LUA_TLIGHTUSERDATA;
}

void Outline::for_each(int holder, const std::function<void(int, int)>& visit) const {
  const int top = lua_gettop(lua_);
  if (is_locals(holder)) {
    for (const auto& [name, local] : locals_) {
      if (local.has_namesake) continue;
      lua_pushstring(lua_, name.c_str());
      push_value(holder, top + 1);
      visit(top + 1, top + 2);
      lua_settop(lua_, top);
    }
  } else if (lua_istable(lua_, holder)) {
    for (lua_pushnil(lua_); lua_next(lua_, holder) != 0; lua_settop(lua_, top + 1)) visit(top + 1, top + 2);
    push_metatable_key();
    if (lua_getmetatable(lua_, holder) != 0) visit(top + 1, top + 2);
  } else if (!is_of_library(holder)) {
    for (int upvalue = 1; const char* name = lua_getupvalue(lua_, holder, upvalue); ++upvalue) {
      lua_pushstring(lua_, name);
      if (locals_.find(name)->second.has_namesake) visit(top + 2, top + 1);
      lua_settop(lua_, top);
    }
  }
  lua_settop(lua_, top);
}

int Outline::push_user_of(int holder, int key) const {
  const std::string_view wanted = lua_type(lua_, key) == LUA_TSTRING ? lua_tostring(lua_, key) : "";
  if (is_locals(holder)) {
    if (const auto local = locals_.find(wanted); local != locals_.end() && !local->second.has_namesake) {
      push_object(local->second.function);
      return local->second.upvalue;
    }
  } else if (!is_of_library(holder)) {
    for (int upvalue = 1; const char* name = lua_getupvalue(lua_, holder, upvalue); ++upvalue) {
      lua_pop(lua_, 1);
      if (name != wanted) continue;
      lua_pushvalue(lua_, holder);
      return upvalue;
    }
  }
  lua_pushnil(lua_);
  return 0;
}

bool Outline::has_place(int holder, int key) const {
  if (lua_istable(lua_, holder) && !is_locals(holder)) return true;
  const int upvalue = push_user_of(holder, key);
  lua_pop(lua_, 1);
  return upvalue > 0;
}

void Outline::push_value(int holder, int key) const {
  if (is_locals(holder) || !lua_istable(lua_, holder)) {
    const int upvalue = push_user_of(holder, key);
    if (upvalue == 0) return;
    lua_getupvalue(lua_, -1, upvalue);
    lua_remove(lua_, -2);
  } else if (!lua_islightuserdata(lua_, key)) {
    lua_pushvalue(lua_, key);
    lua_rawget(lua_, holder);
  } else if (lua_getmetatable(lua_, holder) == 0) {
    lua_pushnil(lua_);
  }
}

void Outline::set_value(int holder, int key, int value) const {
  if (is_locals(holder) || !lua_istable(lua_, holder)) {
    if (const int upvalue = push_user_of(holder, key); upvalue > 0) {
      lua_pushvalue(lua_, value);
      lua_setupvalue(lua_, -2, upvalue);
    }
    lua_pop(lua_, 1);
  } else if (lua_islightuserdata(lua_, key)) {
    set_metatable(holder, value);
  } else {
    lua_pushvalue(lua_, key);
    lua_pushvalue(lua_, value);
    lua_rawset(lua_, holder);
  }
}

/// Lua heeds `__gc` only if it is there at this moment, and the sandbox allows no finalizer.
void Outline::set_metatable(int table, int metatable) const {
  if (!lua_istable(lua_, metatable)) {
    lua_pushnil(lua_);
    lua_setmetatable(lua_, table);
    return;
  }
  lua_pushliteral(lua_, "__gc");
  const int key = lua_gettop(lua_);
  push_value(metatable, key);
  lua_pushnil(lua_);
  set_value(metatable, key, key + 2);
  lua_pushvalue(lua_, metatable);
  lua_setmetatable(lua_, table);
  set_value(metatable, key, key + 1);
  lua_settop(lua_, key - 1);
}

}  // namespace storm::lua
