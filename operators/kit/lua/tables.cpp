#include "operators/kit/lua/tables.h"

#include <fmt/format.h>

#include <algorithm>

#include "operators/kit/lua/stack.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {
namespace {

// A shape is one of the first two, and then a mark for each item or entry. A key and its end follow a mark.
constexpr std::string_view kListShape = "\xFF[";
constexpr std::string_view kMapShape = "\xFF{";
constexpr char kNullMark = '0';
constexpr char kValueMark = '1';
constexpr char kKeyEnd = '\xFF';

/// What one level of nesting needs.
constexpr int kSlots = 8;
/// Any list up to this length may have holes.
constexpr size_t kShortList = 10;
/// Its address is the key under which the registry has the metatables, by shape.
const char kShapes = 0;

void push_shape(lua_State* lua, const Value& nested) {
  const bool is_map = nested.kind() == Kind::Map;
  luaL_Buffer shape;
  luaL_buffinit(lua, &shape);
  const std::string_view start = is_map ? kMapShape : kListShape;
  luaL_addlstring(&shape, start.data(), start.size());
  for (Items items(nested); !items.empty();) {
    const Value key = is_map ? items.next() : Value();
    luaL_addchar(&shape, items.next().is_null() ? kNullMark : kValueMark);
    if (!is_map) continue;
    luaL_addlstring(&shape, key.as_text().data(), key.as_text().size());
    luaL_addchar(&shape, kKeyEnd);
  }
  luaL_pushresult(&shape);
}

void push_metatables(lua_State* lua) {
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &kShapes) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_newtable(lua);
  lua_newtable(lua);
  lua_pushliteral(lua, "v");
  lua_setfield(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
  lua_pushvalue(lua, -1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kShapes);
}

}  // namespace

void set_shape(lua_State* lua) {
  const int shape = lua_gettop(lua);
  push_metatables(lua);
  lua_pushvalue(lua, shape);
  if (lua_rawget(lua, -2) == LUA_TNIL) {
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, shape);
    lua_rawseti(lua, -2, 1);
    lua_pushvalue(lua, shape);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, shape + 1);
  }
  lua_setmetatable(lua, shape - 1);
  lua_settop(lua, shape - 1);
}

std::optional<std::string_view> shape_of(lua_State* lua, int table) {
  if (lua_getmetatable(lua, table) == 0) return std::nullopt;
  std::string_view shape;
  if (lua_rawgeti(lua, -1, 1) == LUA_TSTRING) shape = text_at(lua, -1);
  lua_pop(lua, 2);
  return shape.starts_with(kListShape) || shape.starts_with(kMapShape) ? std::optional(shape) : std::nullopt;
}

void push_table(lua_State* lua, const Value& nested) {
  luaL_checkstack(lua, kSlots, "a value is nested too deep");
  const bool is_map = nested.kind() == Kind::Map;
  int count = 0;
  bool has_nulls = false;
  for (Items items(nested); !items.empty(); ++count) has_nulls = items.next().is_null() || has_nulls;
  lua_createtable(lua, is_map ? 0 : count, is_map ? count / 2 : 0);
  lua_Integer position = 0;
  for (Items items(nested); !items.empty();) {
    push(lua, items.next());
    if (is_map) {
      push(lua, items.next());
      lua_rawset(lua, -3);
    } else {
      lua_rawseti(lua, -2, ++position);
    }
  }
  if (!is_map && !has_nulls) return;
  push_shape(lua, nested);
  set_shape(lua);
}

std::optional<Value> ValueReader::read(lua_State* lua, int index) {
  if (const std::optional<Value> scalar = to_scalar(lua, index)) return scalar;
  lua_ = lua;
  keys_.clear();
  const int top = lua_gettop(lua);
  NestedWriter out(room_);
  lua_pushvalue(lua, index);
  const bool fits = add_value(out, 0);
  lua_settop(lua, top);
  return fits ? std::optional(store_.keep(out.value())) : std::nullopt;
}

bool ValueReader::refuse(std::string what) {
  misfit_ = std::move(what);
  return false;
}

bool ValueReader::add_value(NestedWriter& out, size_t depth) {
  if (lua_istable(lua_, -1)) {
    if (!add_table(out, depth + 1)) return false;
  } else if (const std::optional<Value> scalar = to_scalar(lua_, -1)) {
    out.add(*scalar);
  } else if (lua_type(lua_, -1) == LUA_TSTRING) {
    return refuse("text that is not valid UTF-8 (string.sub counts bytes; utf8.offset finds characters)");
  } else {
    return refuse(
        fmt::format("a {}, which no field can hold", lua_isthread(lua_, -1) ? "coroutine" : "function"));
  }
  lua_pop(lua_, 1);
  return !out.is_too_large() || refuse("a table that is " + past_nested_size());
}

bool ValueReader::add_table(NestedWriter& out, size_t depth) {
  if (depth > kMostNesting || lua_checkstack(lua_, kSlots) == 0)
    return refuse(fmt::format("a table that holds itself, or is nested deeper than the limit of {} levels",
                              kMostNesting));
  size_t count = 0;
  size_t positions = 0;
  size_t names = 0;
  size_t last = 0;
  for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1), ++count) {
    if (lua_type(lua_, -2) == LUA_TSTRING) ++names;
    if (lua_isinteger(lua_, -2) == 0 || lua_tointeger(lua_, -2) < 1) continue;
    ++positions;
    last = std::max(last, static_cast<size_t>(lua_tointeger(lua_, -2)));
  }
  const std::string_view shape = shape_of(lua_, -1).value_or("");
  const bool was_map = shape.starts_with(kMapShape);
  if (positions == count && (count > 0 || !was_map))
    return add_items(count, last, was_map ? "" : shape, out, depth);
  if (names == count) return add_entries(was_map ? shape : "", out, depth);
  return refuse("a table that is neither a list nor a map, whose keys are all text");
}

bool ValueReader::add_items(size_t count, size_t last, std::string_view shape, NestedWriter& out,
                            size_t depth) {
  take_prefix(shape, kListShape);
  if (last > std::max({kShortList, 2 * count, shape.size()}))
    return refuse("a table with numbers far apart as its keys; for a map, make text of them with tostring()");
  // The nulls at its end are still there if it ends where it did.
  if (shape.rfind(kValueMark) + 1 == last) last = std::max(last, shape.size());
  const size_t opened = out.open(Kind::List);
  for (size_t position = 1; position <= last; ++position) {
    lua_rawgeti(lua_, -1, static_cast<lua_Integer>(position));
    if (!add_value(out, depth)) return false;
  }
  out.close(opened);
  return true;
}

/// Those that it came with keep their order, and new ones follow in order of key.
bool ValueReader::add_entries(std::string_view shape, NestedWriter& out, size_t depth) {
  const size_t opened = out.open(Kind::Map);
  const size_t first = keys_.size();
  for (take_prefix(shape, kMapShape); shape.find(kKeyEnd, 1) != std::string_view::npos;) {
    const std::string_view key = shape.substr(1, shape.find(kKeyEnd, 1) - 1);
    if (!add_entry(key, shape.front() == kNullMark, out, depth)) return false;
    keys_.push_back(key);
    shape.remove_prefix(key.size() + 2);
  }
  const size_t added = keys_.size();
  const auto from = [&](size_t position) { return keys_.begin() + static_cast<ptrdiff_t>(position); };
  std::sort(from(first), keys_.end());
  for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
    const std::string_view key = text_at(lua_, -2);
    if (!std::binary_search(from(first), from(added), key)) keys_.push_back(key);
  }
  std::sort(from(added), keys_.end());
  for (size_t i = added, end = keys_.size(); i < end; ++i) {
    if (!add_entry(keys_[i], false, out, depth)) return false;
  }
  keys_.resize(first);
  out.close_merging(opened);
  return true;
}

bool ValueReader::add_entry(std::string_view key, bool if_nil, NestedWriter& out, size_t depth) {
  if (!is_utf8(key)) return refuse("a table with a key that is not valid UTF-8");
  push(lua_, key);
  if (lua_rawget(lua_, -2) == LUA_TNIL && !if_nil) {
    lua_pop(lua_, 1);
    return true;
  }
  out.add(Value::of_text(key));
  return add_value(out, depth);
}

}  // namespace storm::lua
