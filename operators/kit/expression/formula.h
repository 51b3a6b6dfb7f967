#pragma once

#include <string>
#include <vector>

#include "engine/config/node.h"
#include "engine/tuple/schema.h"
#include "operators/kit/expression/steps.h"

namespace storm::lua {

/// Checked Lua code as a function of the fields that it uses. Function runs it.
struct Formula {
  /// What messages call it, such as `"where"`.
  std::string label;
  /// Takes the functions of untyped_comparisons, and gives the function.
  std::string chunk;
  /// The fields that it takes, as positions among those that it was checked against.
  std::vector<size_t> parameters;
  /// The same for a Kernel, unless it needs Lua.
  std::vector<Step> steps;
  /// What it is known to give.
  FieldType type = FieldType::Any;
  /// It draws random numbers or keeps state, so a tuple's result depends on the task and on those before.
  bool varies = false;
};

/// Reports the mistakes in an expression over these fields. Each is a variable, and also `t["its name"]`.
/// Of two fields with one name, the variable is the last and `t` has the first. An open stream is asked for
/// any other.
Formula check_expression(const Node& code, std::string label, const Schema& schema, Diagnostics& diagnostics);

/// The same for code that may also be statements that `return` the result.
Formula check_function_body(const Node& code, std::string label, const Schema& schema,
                            Diagnostics& diagnostics);

}  // namespace storm::lua
