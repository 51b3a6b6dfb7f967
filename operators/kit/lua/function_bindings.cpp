#include "operators/kit/lua/function_bindings.h"

#include <fmt/format.h>

#include "operators/kit/lua/sandbox.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {

void FunctionBindings::install(lua_State* lua) {
  for (size_t number = 0; number < Functions::all().size(); ++number) {
    lua_pushlightuserdata(lua, this);
    lua_pushinteger(lua, static_cast<lua_Integer>(number));
    lua_pushcclosure(lua, call, 2);
    lua_setglobal(lua, std::string(Functions::all()[number].name).c_str());
  }
}

std::optional<Value> FunctionBindings::evaluate(lua_State* lua, const Functions::Spec& function) {
  reader_.clear();
  lua_settop(lua, Functions::kMostArguments);
  Functions::Arguments arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<Value> argument = reader_.read(lua, static_cast<int>(i) + 1);
    if (!argument) {
      failure_ = fmt::format("{}: argument {} is {}", function.name, i + 1, reader_.misfit());
      return std::nullopt;
    }
    arguments[i] = *argument;
  }
  const std::optional<Value> result = functions_.call(function, arguments);
  if (!result) failure_ = functions_.failure();
  return result;
}

int FunctionBindings::call(lua_State* lua) {
  FunctionBindings& self = *static_cast<FunctionBindings*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const auto number = static_cast<size_t>(lua_tointeger(lua, lua_upvalueindex(2)));
  std::optional<Value> result;
  Sandbox::guarded(lua, [&] { result = self.evaluate(lua, Functions::all()[number]); });
  if (!result) return luaL_error(lua, "%s", self.failure_.c_str());
  push(lua, *result);
  return 1;
}

}  // namespace storm::lua
