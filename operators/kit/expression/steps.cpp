#include "operators/kit/expression/steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/lua/sandbox.h"
#include "operators/kit/lua/stack.h"
#include "operators/kit/lua/values.h"

namespace storm::lua {
namespace {

using Op = Step::Op;

/// Each takes a column of memory.
constexpr size_t kMostSteps = 256;

struct BinaryOperator {
  Op op;
  /// How tightly it binds on each side, as in Lua's grammar.
  int left;
  int right;
  bool swaps = false;
};

constexpr int kUnaryPriority = 12;

const std::map<std::string_view, BinaryOperator> kBinaryOperators = {
    {"or", {Op::Or, 1, 1}},          {"and", {Op::And, 2, 2}},
    {"==", {Op::Equal, 3, 3}},       {"~=", {Op::Unequal, 3, 3}},
    {"<", {Op::Less, 3, 3}},         {"<=", {Op::LessOrEqual, 3, 3}},
    {">", {Op::Less, 3, 3, true}},   {">=", {Op::LessOrEqual, 3, 3, true}},
    {"..", {Op::Concatenate, 9, 8}}, {"+", {Op::Add, 10, 10}},
    {"-", {Op::Subtract, 10, 10}},   {"*", {Op::Multiply, 11, 11}},
    {"/", {Op::Divide, 11, 11}},     {"//", {Op::FloorDivide, 11, 11}},
    {"%", {Op::Modulo, 11, 11}},     {"^", {Op::Power, 14, 13}}};
const std::map<std::string_view, Op> kUnaryOperators = {
    {"not", Op::Not}, {"-", Op::Negate}, {"#", Op::Length}};
const std::map<std::string_view, Op> kMethods = {
    {"lower", Op::Lower}, {"upper", Op::Upper}, {"sub", Op::Sub}};
const std::map<std::string_view, Op> kMathFunctions = {{"floor", Op::Floor}, {"abs", Op::Abs}};

/// With the value of a literal from code that compiles on its stack.
State evaluate_literal(std::string_view literal) {
  State lua(luaL_newstate(), lua_close);
  const std::string chunk = fmt::format("return {}", literal);
  if (!lua || luaL_loadbuffer(lua.get(), chunk.data(), chunk.size(), kChunkName) != LUA_OK ||
      lua_pcall(lua.get(), 0, 1, 0) != LUA_OK)
    throw std::bad_alloc();
  return lua;
}

/// Packed, or nothing if no field can hold it.
std::optional<std::string> value_of_literal(std::string_view literal) {
  const State lua = evaluate_literal(literal);
  const std::optional<Value> value = to_scalar(lua.get(), -1);
  if (!value) return std::nullopt;
  std::string packed;
  pack(packed, *value);
  return packed;
}

bool is_literal(const Token& token) {
  return token.type == Token::Type::Number || token.type == Token::Type::String ||
         token.is_one_of({"nil", "true", "false"});
}

bool may_fold_to_zero(std::span<const Step> operand) {
  const auto may_be_zero = [](const Step& step) {
    if (step.op == Op::Constant) return step.constant == value_of_literal("0");
    return step.op != Op::Multiply && step.op != Op::Negate;
  };
  return std::ranges::count(operand, Op::Parameter, &Step::op) == 0 &&
         std::ranges::any_of(operand, may_be_zero);
}

/// Each method takes what it parses, and gives the position of its step.
class StepParser {
 public:
  StepParser(const Tokens& tokens, const Bindings& bindings) : tokens_(tokens), bindings_(bindings) {}

  std::vector<Step> parse() {
    expression(0);
    return given_up_ || at_ != tokens_.size() ? std::vector<Step>() : std::move(steps_);
  }

 private:
  Token token() const { return given_up_ ? Token() : tokens_[at_]; }

  bool take(std::string_view text) {
    if (token().text != text) return false;
    ++at_;
    return true;
  }

  void require(bool condition) { given_up_ = given_up_ || !condition; }

  size_t add(Step step) {
    require(steps_.size() < kMostSteps);
    steps_.push_back(std::move(step));
    return steps_.size() - 1;
  }

  Op take_one_of(const std::map<std::string_view, Op>& known) {
    const auto found = known.find(token().text);
    ++at_;
    require(found != known.end());
    return given_up_ ? Op::Constant : found->second;
  }

  size_t expression(int least_priority) {
    size_t left = 0;
    if (kUnaryOperators.contains(token().text)) {
      const Op op = take_one_of(kUnaryOperators);
      left = add({op, {expression(kUnaryPriority)}});
    } else {
      left = term();
    }
    while (true) {
      const auto found = kBinaryOperators.find(token().text);
      if (found == kBinaryOperators.end() || found->second.left <= least_priority) return left;
      const Comparing comparing =
          bindings_.untyped_signs.contains(at_++) ? Comparing::Untyped : Comparing::AsLua;
      const size_t right = expression(found->second.right);
      // Lua adds where it is to subtract a constant 0, and so turns -0.0 into 0.0.
      require(found->second.op != Op::Subtract || !may_fold_to_zero(std::span(steps_).subspan(left + 1)));
      const bool may_stop_early = found->second.op == Op::And || found->second.op == Op::Or;
      for (size_t i = left + 1; may_stop_early && i < steps_.size(); ++i) {
        if (!steps_[i].guard) steps_[i].guard = {left, found->second.op == Op::And};
      }
      left = add({.op = found->second.op,
                  .operands = found->second.swaps ? std::vector{right, left} : std::vector{left, right},
                  .comparing = comparing});
    }
  }

  size_t constant(std::string_view literal) {
    const std::optional<std::string> packed = value_of_literal(literal);
    require(packed.has_value());
    return add({.op = Op::Constant, .constant = packed.value_or("")});
  }

  /// Up to the closer, and behind those given.
  std::vector<size_t> list(std::string_view closer, std::vector<size_t> items = {}) {
    while (!given_up_ && !take(closer)) {
      items.push_back(expression(0));
      require(take(",") || token().text == closer);
    }
    return items;
  }

  size_t call(Step step, size_t least, size_t most) {
    require(take("("));
    step.operands = list(")", std::move(step.operands));
    require(step.operands.size() >= least && step.operands.size() <= most);
    return add(std::move(step));
  }

  /// A map of literals, such as `{get = 1, ["x-put"] = 2}`.
  size_t lookup_table() {
    std::map<std::string, std::string> entries;
    while (!given_up_ && !take("}")) {
      const bool in_brackets = take("[");
      const Token key = token();
      ++at_;
      require(key.type == (in_brackets ? Token::Type::String : Token::Type::Name) &&
              (!in_brackets || take("]")) && take("=") && is_literal(token()) && token().text != "nil");
      if (given_up_) break;
      const std::optional<std::string> packed = value_of_literal(tokens_[at_++].text);
      const std::string name = in_brackets ? value_of_string(key.text) : std::string(key.text);
      require(packed && is_utf8(name) && entries.emplace(name, *packed).second &&
              (take(",") || token().text == "}"));
    }
    std::string bytes;
    for (const auto& [name, packed] : entries) {
      pack(bytes, Value::of_text(name));
      bytes += packed;
    }
    Step step{Op::Constant};
    pack(step.constant, Value::of_bytes(Kind::Map, bytes));
    return add(std::move(step));
  }

  size_t term() {
    const Token first = token();
    if (is_literal(first)) {
      ++at_;
      return constant(first.text);
    }
    if (take("{"))
      return token().text == "[" || tokens_[at_ + 1].text == "=" ? lookup_table()
                                                                 : add({Op::List, list("}")});
    for (size_t step = prefix();;) {
      if (take(".")) {
        step = add({Op::Index, {step, constant(fmt::format("'{}'", tokens_[at_++].text))}});
      } else if (take("[")) {
        step = add({Op::Index, {step, expression(0)}});
        require(take("]"));
      } else if (take(":")) {
        const Op op = take_one_of(kMethods);
        step = op == Op::Sub ? call({op, {step}}, 2, 3) : call({op, {step}}, 1, 1);
      } else {
        return step;
      }
    }
  }

  size_t prefix() {
    if (const auto found = bindings_.parameters.find(at_); found != bindings_.parameters.end()) {
      at_ = found->second.end;
      return add({.op = Op::Parameter, .parameter = found->second.number});
    }
    if (take("(")) {
      const size_t inner = expression(0);
      require(take(")"));
      return inner;
    }
    if (take("tonumber")) return call({Op::ToNumber}, 1, 1);
    if (take("math")) {
      require(take("."));
      return call({take_one_of(kMathFunctions)}, 1, 1);
    }
    const Functions::Spec* function = Functions::find(token().text);
    ++at_;
    require(function != nullptr);
    return call({.op = Op::Call, .function = function}, 1, Functions::kMostArguments);
  }

  const Tokens& tokens_;
  const Bindings& bindings_;
  size_t at_ = 0;
  bool given_up_ = false;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> parse_steps(const Tokens& tokens, const Bindings& bindings) {
  return StepParser(tokens, bindings).parse();
}

std::string value_of_string(std::string_view literal) {
  const State lua = evaluate_literal(literal);
  return std::string(text_at(lua.get(), -1));
}

}  // namespace storm::lua
