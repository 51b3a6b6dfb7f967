#include "operators/kit/expression/number_kernels.h"

#include <cmath>
#include <functional>

#include "operators/kit/expression/kernel.h"
#include "operators/kit/types/numbers.h"
#include "operators/kit/types/untyped.h"

namespace storm::lua {
namespace {

/// The number that Lua's arithmetic takes it for, or else undecided.
Value coerced(Value value) {
  if (value.is_number() || convert_short_digits(value) || convert_short_fraction(value)) return value;
  return value.is_text() ? parse_number(value.as_text()).value_or(kUndecided) : kUndecided;
}

template <typename OfInts, typename OfFloats>
void calculate_with(const Value* left, const Value* right, std::span<Value> out, OfInts of_ints,
                    OfFloats of_floats) {
  const auto of_numbers = [&](const Value& a, const Value& b) {
    return a.is_int() && b.is_int() ? of_ints(a.as_int(), b.as_int())
                                    : of_floats(a.as_number(), b.as_number());
  };
  for (size_t row = 0; row < out.size(); ++row) {
    if (left[row].is_number() && right[row].is_number()) [[likely]] {
      out[row] = of_numbers(left[row], right[row]);
    } else {
      const Value a = coerced(left[row]);
      const Value b = coerced(right[row]);
      out[row] = a.is_number() && b.is_number() ? of_numbers(a, b) : kUndecided;
    }
  }
}

/// Ints wrap around.
template <typename Operation>
void calculate_wrapping(const Value* left, const Value* right, std::span<Value> out, Operation operation) {
  calculate_with(
      left, right, out,
      [&](int64_t a, int64_t b) {
        return Value::of_int(
            static_cast<int64_t>(operation(static_cast<uint64_t>(a), static_cast<uint64_t>(b))));
      },
      [&](double a, double b) { return Value::of_float(operation(a, b)); });
}

template <typename Operation>
void calculate_as_floats(const Value* left, const Value* right, std::span<Value> out, Operation operation) {
  const auto of_any = [&](auto a, auto b) {
    return Value::of_float(operation(static_cast<double>(a), static_cast<double>(b)));
  };
  calculate_with(left, right, out, of_any, of_any);
}

Value negated(int64_t number) {
  return Value::of_int(static_cast<int64_t>(0 - static_cast<uint64_t>(number)));
}

Value floor_quotient(int64_t a, int64_t b) {
  if (b == 0) return kUndecided;
  if (b == -1) return negated(a);
  return Value::of_int(a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0));
}

Value floor_remainder(int64_t a, int64_t b) {
  if (b == 0) return kUndecided;
  const int64_t remainder = b == -1 ? 0 : a % b;
  return Value::of_int(remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder);
}

Value float_remainder(double a, double b) {
  const double remainder = std::fmod(a, b);
  return Value::of_float((remainder > 0 ? b < 0 : remainder < 0 && b > 0) ? remainder + b : remainder);
}

/// Lua's functions of `math` take text for a float, so they get only numbers here.
Value of_library(Step::Op op, const Value& value) {
  if (op == Step::Op::ToNumber) return coerced(value);
  if (value.is_int()) return op == Step::Op::Abs && value.as_int() < 0 ? negated(value.as_int()) : value;
  if (!value.is_float() || std::isnan(value.as_float())) return kUndecided;
  return op == Step::Op::Abs ? Value::of_float(std::abs(value.as_float()))
                             : as_key(Value::of_float(std::floor(value.as_float())));
}

inline bool is_exact_as_float(const Value& value) {
  constexpr int64_t kExact = int64_t{1} << 53;
  return value.is_float() || (value.is_int() && value.as_int() >= -kExact && value.as_int() <= kExact);
}

bool is_nan(const Value& value) {
  return value.is_float() && std::isnan(value.as_float());
}

/// The order of two values that are not both ints or both floats, or nothing if Lua must say.
std::optional<std::partial_ordering> order_of(const Step& step, const Value& a, const Value& b) {
  if (a.is_number() && b.is_number())
    return is_nan(a) || is_nan(b) ? std::partial_ordering::unordered : compare(a, b);
  const bool is_equality = step.op == Step::Op::Equal || step.op == Step::Op::Unequal;
  if (a.is_text() && b.is_text() && (is_equality || step.comparing == Comparing::AsLua))
    return a.as_text() <=> b.as_text();
  if (is_undecided(a) || is_undecided(b) || (a.is_nested() && b.is_nested())) return std::nullopt;
  if (step.comparing != Comparing::AsLua && (a.is_text() || b.is_text())) {
    if (const Value& flag = a.is_text() ? b : a; is_equality && flag.kind() == Kind::Bool) {
      const std::optional<Value> spelt = as_bool((a.is_text() ? a : b).as_text());
      const bool are_equal = spelt && spelt->as_bool() == flag.as_bool();
      return are_equal ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
    }
    const std::optional<Value> one = as_number(a);
    const std::optional<Value> other = as_number(b);
    if (one && other && !one->is_null() && !other->is_null()) return compare_numbers(*one, *other);
    if (a.is_text() && b.is_text() && !one && !other) return a.as_text() <=> b.as_text();
  }
  if (!is_equality) return std::nullopt;
  const bool are_same = a.high_bits() == b.high_bits() && a.low_bits() == b.low_bits();
  return are_same ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

template <typename Test>
void compare_with(const Step& step, const Value* left, const Value* right, std::span<Value> out, Test test) {
  constexpr bool kIsEquality =
      std::is_same_v<Test, std::equal_to<>> || std::is_same_v<Test, std::not_equal_to<>>;
  for (size_t row = 0; row < out.size(); ++row) {
    const Value& a = left[row];
    const Value& b = right[row];
    if (a.is_int() && b.is_int()) {
      out[row] = Value::of_bool(test(a.as_int(), b.as_int()));
    } else if (a.is_float() && b.is_float()) {
      out[row] = Value::of_bool(test(a.as_float(), b.as_float()));
    } else if (kIsEquality && a.is_inline_text() && b.is_inline_text()) {
      out[row] =
          Value::of_bool(test((a.low_bits() ^ b.low_bits()) | (a.high_bits() ^ b.high_bits()), uint64_t{0}));
    } else if (is_exact_as_float(a) && is_exact_as_float(b)) {
      out[row] = Value::of_bool(test(a.as_number(), b.as_number()));
    } else if (const std::optional<std::partial_ordering> order = order_of(step, a, b)) {
      const double sign = *order == std::partial_ordering::unordered ? NAN
                          : std::is_lt(*order)                       ? -1.0
                          : std::is_gt(*order)                       ? 1.0
                                                                     : 0.0;
      out[row] = Value::of_bool(test(sign, 0.0));
    } else {
      out[row] = kUndecided;
    }
  }
}

}  // namespace

void calculate(Step::Op op, const Value* left, const Value* right, std::span<Value> out) {
  using enum Step::Op;
  switch (op) {
    case Negate:
      return calculate_wrapping(left, right, out, [](auto a, auto /*same*/) { return -a; });
    case Add:
      return calculate_wrapping(left, right, out, std::plus());
    case Subtract:
      return calculate_wrapping(left, right, out, std::minus());
    case Multiply:
      return calculate_wrapping(left, right, out, std::multiplies());
    case Divide:
      return calculate_as_floats(left, right, out, std::divides());
    case Power:
      return calculate_as_floats(left, right, out,
                                 [](double a, double b) { return b == 2 ? a * a : std::pow(a, b); });
    case FloorDivide:
      return calculate_with(left, right, out, floor_quotient,
                            [](double a, double b) { return Value::of_float(std::floor(a / b)); });
    case Modulo:
      return calculate_with(left, right, out, floor_remainder, float_remainder);
    default:
      for (size_t row = 0; row < out.size(); ++row) out[row] = of_library(op, left[row]);
  }
}

void compare_columns(const Step& step, const Value* left, const Value* right, std::span<Value> out) {
  if (step.op == Step::Op::Equal) return compare_with(step, left, right, out, std::equal_to());
  if (step.op == Step::Op::Unequal) return compare_with(step, left, right, out, std::not_equal_to());
  if (step.op == Step::Op::Less) return compare_with(step, left, right, out, std::less());
  compare_with(step, left, right, out, std::less_equal());
}

}  // namespace storm::lua
