#include "operators/kit/expression/function.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "operators/kit/expression/untyped_comparison.h"

namespace storm::lua {

Function::Function(Sandbox& sandbox, const Formula& formula)
    : sandbox_(&sandbox), formula_(&formula), kernel_(formula.steps), arguments_(formula.parameters.size()) {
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

bool Function::call(size_t row) {
  lua_State* lua = sandbox_->state();
  sandbox_->clear();
  lua_pushvalue(lua, index_);
  for (const Value* column : arguments_) push(lua, column[row]);
  if (sandbox_->call(static_cast<int>(arguments_.size()))) return true;
  failure_ = sandbox_->explain(lua, formula_->label);
  return false;
}

std::optional<Value> Function::result_of_lua(size_t row, TextStore& store) {
  if (!call(row)) return std::nullopt;
  reader_.clear();
  if (const std::optional<Value> value = reader_.read(sandbox_->state(), -1)) return store.keep(*value);
  failure_ = fmt::format("{} gave {}", formula_->label, reader_.misfit());
  return std::nullopt;
}

}  // namespace storm::lua
