#pragma once

#include <array>
#include <lua.hpp>
#include <string_view>

// Lua never takes text for a number when it compares, and has no hook for it. So in an expression, a
// comparison that may meet untyped text is turned into a call.

namespace storm::lua {

struct UntypedComparison {
  std::string_view sign;
  /// What the code calls it.
  std::string_view name;
  /// Takes both sides, and then true if one is written in quotes.
  lua_CFunction function;
};

const std::array<UntypedComparison, 6>& untyped_comparisons();

/// Has `math.max` and `math.min` order their arguments in the same way.
void order_extremes_as_untyped(lua_State* lua);

}  // namespace storm::lua
