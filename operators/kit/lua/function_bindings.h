#pragma once

#include <lua.hpp>

#include "operators/kit/functions/functions.h"
#include "operators/kit/lua/tables.h"

namespace storm::lua {

/// Gives a sandbox the Functions as globals.
class FunctionBindings {
 public:
  /// It must then stay where it is.
  void install(lua_State* lua);

 private:
  static int call(lua_State* lua);
  std::optional<Value> evaluate(lua_State* lua, const Functions::Spec& function);

  Functions functions_;
  ValueReader reader_;
  std::string failure_;
};

}  // namespace storm::lua
