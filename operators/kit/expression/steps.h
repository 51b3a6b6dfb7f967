#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operators/kit/functions/functions.h"
#include "operators/kit/lua/tokens.h"

namespace storm::lua {

/// What a comparison makes of text beside a number.
enum class Comparing : uint8_t { AsLua, Untyped };

/// One node of an expression's tree.
struct Step {
  enum class Op : uint8_t {
    Parameter,
    Constant,
    Not,
    And,
    Or,
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Concatenate,
    Length,
    Index,
    List,
    Call,
    // Of Lua's library.
    Floor,
    Abs,
    ToNumber,
    Lower,
    Upper,
    Sub,
  };

  Op op;
  /// Positions of earlier steps.
  std::vector<size_t> operands;
  size_t parameter = 0;
  /// As `pack` has it.
  std::string constant;
  Comparing comparing = Comparing::AsLua;
  const Functions::Spec* function = nullptr;
  /// Of one on the right of an `and` or an `or`: the step on the left, and what it must be for this to count.
  struct Guard {
    size_t step;
    bool holds;
  };
  std::optional<Guard> guard;
};

/// What has been found out about the tokens of an expression.
struct Bindings {
  struct Parameter {
    size_t number;
    /// Of the tokens that stand for it.
    size_t end;
  };

  /// By the position of the first token.
  std::map<size_t, Parameter> parameters;
  /// The positions of the signs that compare untyped text.
  std::set<size_t> untyped_signs;
};

/// Those of an expression that compiles, with its result last. None if it has anything that only Lua can do.
std::vector<Step> parse_steps(const Tokens& tokens, const Bindings& bindings);

/// The text that a string literal stands for.
std::string value_of_string(std::string_view literal);

}  // namespace storm::lua
