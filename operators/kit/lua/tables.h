#pragma once

#include <lua.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/tuple/nested.h"
#include "engine/tuple/text_store.h"

namespace storm::lua {

// A Lua table has no order of keys, holds no nil, and is the same whether it is an empty list or an empty
// map. So one that was made of a value has its *shape* in a metatable, and comes back as it was.

/// Of a list or a map.
void push_table(lua_State* lua, const Value& nested);

/// Nothing if the table at this index has no metatable, or another kind.
std::optional<std::string_view> shape_of(lua_State* lua, int table);
/// Pops the shape, and gives it to the table below.
void set_shape(lua_State* lua);

/// Makes values of what Lua gives. It may raise, so in a C function the caller holds nothing with a
/// destructor.
class ValueReader {
 public:
  /// The value at an index of the stack, if a field can hold it. Long text is valid while it stays there, and
  /// a list or a map until `clear`.
  std::optional<Value> read(lua_State* lua, int index);
  /// What the last value was that it refused: "a function, which no field can hold".
  const std::string& misfit() const { return misfit_; }
  void clear() {
    if (store_.bytes() > 0) store_ = {};
  }

 private:
  bool refuse(std::string what);
  /// These pop the value on top of the stack, unless they fail.
  bool add_value(NestedWriter& out, size_t depth);
  bool add_table(NestedWriter& out, size_t depth);
  bool add_items(size_t count, size_t last, std::string_view shape, NestedWriter& out, size_t depth);
  bool add_entries(std::string_view shape, NestedWriter& out, size_t depth);
  bool add_entry(std::string_view key, bool if_nil, NestedWriter& out, size_t depth);

  lua_State* lua_ = nullptr;
  /// Those of all the tables that are being read, the innermost last.
  std::vector<std::string_view> keys_;
  std::string room_;
  TextStore store_;
  std::string misfit_;
};

}  // namespace storm::lua
