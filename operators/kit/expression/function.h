#pragma once

#include "operators/kit/expression/formula.h"
#include "operators/kit/lua/sandbox.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {

/// A formula, compiled in one task's sandbox. Both must outlive it.
class Function {
 public:
  Function(Sandbox& sandbox, const Formula& formula);

  /// Calls it with `argument(i)` as the Value of its parameter i. The result is on top of the sandbox's
  /// stack until the next call of any function there. False if it failed.
  template <typename Argument>
  bool call(Argument argument) {
    lua_State* lua = sandbox_->state();
    sandbox_->clear();
    lua_pushvalue(lua, index_);
    const size_t count = formula_->parameters.size();
    for (size_t i = 0; i < count; ++i) push(lua, argument(i));
    return sandbox_->call(static_cast<int>(count)) || fail();
  }

  /// As `call`, for a result that a field can hold. Long text is valid until the next call.
  template <typename Argument>
  std::optional<Value> evaluate(Argument argument) {
    if (!call(argument)) return std::nullopt;
    const std::optional<Value> result = to_value(sandbox_->state(), -1);
    if (!result) refuse_result();
    return result;
  }

  /// Why the last call failed.
  const std::string& failure() const { return failure_; }

 private:
  bool fail();
  void refuse_result();

  Sandbox* sandbox_;
  const Formula* formula_;
  int index_ = 0;
  std::string failure_;
};

}  // namespace storm::lua
