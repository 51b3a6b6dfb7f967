#include "operators/kit/lua/values.h"

#include <fmt/core.h>

namespace storm::lua {

std::optional<uint32_t> to_task(lua_State* lua, int index, size_t tasks) {
  int is_whole = 0;
  const lua_Integer task = lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
  if (is_whole == 0 || static_cast<size_t>(task) >= tasks) return std::nullopt;
  return static_cast<uint32_t>(task);
}

std::string describe_bad_task(lua_State* lua, int index, size_t tasks) {
  const std::optional<Value> value = to_scalar(lua, index);
  const std::string given = lua_isnoneornil(lua, index) ? "nil"
                            : value                     ? describe(*value)
                                                        : fmt::format("a {}", luaL_typename(lua, index));
  return fmt::format("a task's index must be a whole number from 0 to {}, not {}", tasks - 1, given);
}

BadRecord bad_tuple(const Rows& rows, size_t row, const Schema& schema, std::string_view cause) {
  std::vector<std::string> fields;
  fields.reserve(schema.size());
  for (size_t i = 0; i < schema.size(); ++i) {
    if (schema.fields[i].is_hidden()) continue;
    fields.push_back(fmt::format("{}: {}", printable(schema.fields[i].name), describe(rows.column(i)[row])));
  }
  return {rows.origin(row), rows.record(row), fmt::format("{}, on the tuple {{{}}}", cause, join(fields))};
}

}  // namespace storm::lua
