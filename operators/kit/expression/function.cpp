#include "operators/kit/expression/function.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "operators/kit/expression/untyped_comparison.h"

namespace storm::lua {

Function::Function(Sandbox& sandbox, const Formula& formula) : sandbox_(&sandbox), formula_(&formula) {
  lua_State* lua = sandbox.state();
  sandbox.clear();
  const int status = luaL_loadbufferx(lua, formula.chunk.data(), formula.chunk.size(), kChunkName, "t");
  order_extremes_as_untyped(lua);
  if (status != LUA_OK) throw RunError(sandbox.explain(lua, formula.label));
  for (const UntypedComparison& comparison : untyped_comparisons())
    lua_pushcfunction(lua, comparison.function);
  if (!sandbox.call(static_cast<int>(untyped_comparisons().size())))
    throw RunError(sandbox.explain(lua, formula.label));
  index_ = sandbox.pin();
}

bool Function::fail() {
  failure_ = sandbox_->explain(sandbox_->state(), formula_->label);
  return false;
}

void Function::refuse_result() {
  failure_ = fmt::format("{} gave {}", formula_->label, describe_misfit(sandbox_->state(), -1));
}

}  // namespace storm::lua
