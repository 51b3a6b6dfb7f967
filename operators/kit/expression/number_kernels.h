#pragma once

#include <span>

#include "engine/tuple/value.h"
#include "operators/kit/expression/steps.h"

namespace storm::lua {

// As Kernel::run, for one step. An operation with one operand is given it twice.

/// From Negate to Power, and Floor, Abs and ToNumber.
void calculate(Step::Op op, const Value* left, const Value* right, std::span<Value> out);
/// From Equal to LessOrEqual.
void compare_columns(const Step& step, const Value* left, const Value* right, std::span<Value> out);

}  // namespace storm::lua
