#include "engine/tuple/value.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "engine/tuple/json_text.h"
#include "engine/tuple/nested.h"
#include "engine/tuple/number_text.h"

namespace storm {
namespace {

constexpr double kIntBound = 0x1p63;

int rank_of(const Value& value) {
  switch (value.kind()) {
    case Kind::Null:
      return 0;
    case Kind::Bool:
      return 1;
    case Kind::Int:
      return 2;
    case Kind::Float:
      return std::isnan(value.as_float()) ? 3 : 2;
    case Kind::Text:
      return 4;
    case Kind::List:
      return 5;
    case Kind::Map:
      break;
  }
  return 6;
}

std::weak_ordering compare_floats(double left, double right) {
  if (left < right) return std::weak_ordering::less;
  return left > right ? std::weak_ordering::greater : std::weak_ordering::equivalent;
}

/// Exact also above 2^53, where converting the int would round it.
std::weak_ordering compare_mixed(int64_t left, double right) {
  if (right >= kIntBound) return std::weak_ordering::less;
  const auto rounded = compare_floats(static_cast<double>(left), right);
  return std::is_eq(rounded) ? left <=> static_cast<int64_t>(right) : rounded;
}

std::weak_ordering compare_nested(const Value& left, const Value& right) {
  std::string left_key;
  std::string right_key;
  append_sort_key(left_key, left);
  append_sort_key(right_key, right);
  return left_key <=> right_key;
}

void add_as_key(const Value& value, NestedWriter& out) {
  if (!value.is_nested()) return out.add(as_key(value));
  const size_t opened = out.open(value.kind());
  for (const Value& item : items_in_order(value)) add_as_key(item, out);
  out.close(opened);
}

template <typename Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

std::weak_ordering compare(const Value& left, const Value& right) {
  if (left.is_int() && right.is_int()) return left.as_int() <=> right.as_int();
  if (const auto ranks = rank_of(left) <=> rank_of(right); std::is_neq(ranks)) return ranks;
  if (left.is_text()) return left.as_text() <=> right.as_text();
  if (left.is_nested()) return compare_nested(left, right);
  if (!left.is_number()) return left.as_bool() <=> right.as_bool();
  if (left.is_int()) return compare_mixed(left.as_int(), right.as_float());
  if (right.is_int()) return 0 <=> compare_mixed(right.as_int(), left.as_float());
  return compare_floats(left.as_float(), right.as_float());
}

Value as_key(const Value& value) {
  if (!value.is_float()) return value;
  const double number = value.as_float();
  if (std::isnan(number)) return Value::of_float(std::numeric_limits<double>::quiet_NaN());
  const bool whole = number >= -kIntBound && number < kIntBound && std::trunc(number) == number;
  return whole ? Value::of_int(static_cast<int64_t>(number)) : value;
}

Value as_key(const Value& value, std::string& room) {
  if (!value.is_nested()) return as_key(value);
  NestedWriter out(room);
  add_as_key(value, out);
  return out.value();
}

std::optional<Value> parse_number(std::string_view text) {
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  const std::string_view digits = text.substr(has_sign ? 1 : 0);
  // from_chars would also take "inf" and "nan", which are words.
  if (digits.empty() || (!is_digit(digits.front()) && digits.front() != '.')) return std::nullopt;
  if (text.starts_with('+')) text = digits;
  if (const auto whole = parse_whole_text<int64_t>(text)) return Value::of_int(*whole);
  if (const auto real = parse_whole_text<double>(text)) return Value::of_float(*real);
  return std::nullopt;
}

std::optional<Value> number_in(const Value& value) {
  if (value.is_number()) return value;
  return value.is_text() ? parse_number(trim(value.as_text())) : std::nullopt;
}

void append_text(std::string& out, const Value& value) {
  switch (value.kind()) {
    case Kind::Null:
      break;
    case Kind::Bool:
      out += value.as_bool() ? "true" : "false";
      break;
    case Kind::Int:
    case Kind::Float: {
      std::array<char, kNumberTextBytes> text;
      out.append(text.data(),
                 static_cast<size_t>((value.is_int() ? write_int(text.data(), value.as_int())
                                                     : write_float(text.data(), value.as_float())) -
                                     text.data()));
      break;
    }
    case Kind::Text:
      out += value.as_text();
      break;
    case Kind::List:
    case Kind::Map:
      append_json(out, value);
      break;
  }
}

std::string to_text(const Value& value) {
  std::string text;
  append_text(text, value);
  return text;
}

std::string describe(const Value& value) {
  if (value.is_null()) return "null";
  if (!value.is_nested()) return value.is_text() ? quote(value.as_text()) : to_text(value);
  constexpr size_t kMostBytes = 80;
  const std::string json = to_text(value);
  return printable(json.size() <= kMostBytes ? json : repair_utf8(json.substr(0, kMostBytes)) + "…");
}

}  // namespace storm
