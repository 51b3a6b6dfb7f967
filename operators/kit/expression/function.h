#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operators/kit/expression/formula.h"
#include "operators/kit/expression/kernel.h"
#include "operators/kit/lua/sandbox.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {

/// A formula, compiled in one task's sandbox. Both must outlive it.
///
/// It takes a block of rows at a time. `begin` decides what its Kernel can, and Lua does the rest when asked.
class Function {
 public:
  static constexpr size_t kMostRows = Kernel::kMostRows;

  Function(Sandbox& sandbox, const Formula& formula);

  /// `column(i)` is where the values of its parameter i begin. Gives the results as Kernel::run does.
  template <typename Column>
  const Value* begin(Column column, size_t rows, TextStore& store) {
    for (size_t i = 0; i < arguments_.size(); ++i) arguments_[i] = column(i);
    return decided_ = kernel_.run(arguments_, rows, store);
  }

  /// The result for a row of the block, if a field can hold it. The store keeps the bytes that Lua has made.
  std::optional<Value> result(size_t row, TextStore& store) {
    return is_undecided(decided_[row]) ? result_of_lua(row, store) : decided_[row];
  }
  /// Whether that is neither nil nor false, or nothing if it failed.
  std::optional<bool> holds(size_t row) {
    if (!is_undecided(decided_[row])) return is_true(decided_[row]);
    return call(row) ? std::optional(lua_toboolean(sandbox_->state(), -1) != 0) : std::nullopt;
  }

  std::optional<Value> result_of_lua(size_t row, TextStore& store);
  /// Leaves Lua's result on top of the sandbox's stack, until the next call of any function there. False if
  /// it failed.
  bool call(size_t row);
  /// Why the last row failed.
  const std::string& failure() const { return failure_; }

 private:
  Sandbox* sandbox_;
  const Formula* formula_;
  int index_ = 0;
  Kernel kernel_;
  std::vector<const Value*> arguments_;
  const Value* decided_ = nullptr;
  ValueReader reader_;
  std::string failure_;
};

}  // namespace storm::lua
