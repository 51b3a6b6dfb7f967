#include "operators/kit/types/untyped.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/base/text.h"
#include "operators/kit/types/numbers.h"

namespace storm {
namespace {

constexpr double kPastInts = 0x1p63;

/// The digits of a number that is too large for an int, without its sign.
std::string magnitude_of(const Value& number) {
  if (!number.is_text()) return fmt::format("{:.0f}", std::abs(number.as_number()));
  return std::string(number.as_text().substr(number.as_text().find_first_not_of("+-0")));
}

}  // namespace

std::string_view unpadded(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  for (text = trim(text); text.starts_with(kNoBreakSpace);) text = trim(text.substr(kNoBreakSpace.size()));
  while (text.ends_with(kNoBreakSpace)) text = trim(text.substr(0, text.size() - kNoBreakSpace.size()));
  return text;
}

bool spells_null(std::string_view text) {
  constexpr std::array<std::string_view, 8> kWords = {"", "null", "na", "n/a", "nan", "none", "-", "\\n"};
  text = unpadded(text);
  return std::ranges::any_of(kWords, [&](std::string_view word) {
    return std::ranges::equal(text, word, {}, [](char c) { return ascii_lower(c); });
  });
}

std::optional<Value> as_number(const Value& value) {
  if (value.is_float() && std::isnan(value.as_float())) return Value();
  if (!value.is_text()) return value.is_number() || value.is_null() ? std::optional(value) : std::nullopt;
  if (Value digits = value; convert_short_digits(digits) || convert_short_fraction(digits)) return digits;
  const std::string_view text = unpadded(value.as_text());
  const std::optional<Value> number = parse_number(text);
  if (!number) return spells_null(text) ? std::optional(Value()) : std::nullopt;
  const bool rounded = number->is_float() && std::abs(number->as_float()) >= kPastInts &&
                       text.find_first_of(".eE") == std::string_view::npos;
  return rounded ? Value::of_text(text) : number;
}

bool spells_number(const Value& value) {
  return !as_number(value).value_or(Value()).is_null();
}

std::optional<Value> as_bool(std::string_view text) {
  const std::string word = ascii_lower(unpadded(text));
  for (const std::string_view yes : {"true", "t", "yes", "y", "1"}) {
    if (word == yes) return Value::of_bool(true);
  }
  for (const std::string_view no : {"false", "f", "no", "n", "0"}) {
    if (word == no) return Value::of_bool(false);
  }
  return std::nullopt;
}

std::weak_ordering compare_numbers(const Value& left, const Value& right) {
  if (!left.is_text() && !right.is_text()) return compare(left, right);
  std::string left_key;
  std::string right_key;
  append_number_sort_key(left_key, left, Direction::Ascending);
  append_number_sort_key(right_key, right, Direction::Ascending);
  return left_key <=> right_key;
}

void append_number_sort_key(std::string& out, const Value& number, Direction direction) {
  const Value nearest = number.is_text() ? parse_number(number.as_text()).value_or(Value()) : number;
  append_sort_key(out, nearest, direction);
  if (!nearest.is_number() || std::abs(nearest.as_number()) < kPastInts) return;
  // Many such numbers share their nearest float, so their digits decide.
  const bool reversed = (nearest.as_number() < 0) != (direction == Direction::Descending);
  const Direction by_magnitude = reversed ? Direction::Descending : Direction::Ascending;
  const std::string digits = magnitude_of(number);
  append_sort_key(out, Value::of_int(std::ssize(digits)), by_magnitude);
  append_sort_key(out, Value::of_text(digits), by_magnitude);
}

}  // namespace storm
