#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/byte_search.h"
#include "engine/tuple/value.h"

namespace storm {

/// The number as parse_number takes it, if the text is one with this decimal mark. Its whole part may be
/// in groups of three, set off by the other one of `.` and `,`, by a space or by an apostrophe.
std::optional<std::string> plain_number(std::string_view text, char decimal);

/// A number as accounts write it, taken apart.
struct Amount {
  /// With a minus in place of brackets.
  std::string number;
  /// Empty if it has none.
  std::string currency;
};

/// Takes one currency sign from before or after a number, and the brackets from around a negative one.
Amount split_amount(std::string_view text);

/// The mark of a number such as `1.234` or `-12,500`, whose value depends on what that mark means.
std::optional<char> ambiguous_mark(std::string_view text);

/// The number that the first `size` bytes of a word spell, from 1 to 8, if they are all digits.
inline std::optional<uint32_t> digits_in(uint64_t word, size_t size) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t digits = (word ^ '0' * kEachByte) << (8 - size) * 8;
  if (((digits | (digits + (0x80 - 10) * kEachByte)) & 0x80 * kEachByte) != 0) return std::nullopt;
  // Neighbours are joined into numbers of two digits, then four, then eight.
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  return static_cast<uint32_t>(digits * 10000 + (digits >> 32));
}

/// Turns text of 1 to 15 digits, and nothing else, into that int, without a branch for each digit.
inline bool convert_short_digits(Value& value) {
  if (!value.is_inline_text() || value.as_text().empty()) return false;
  const size_t size = value.as_text().size();
  const size_t leading = size > 8 ? size - 8 : size;
  const std::optional<uint32_t> high = digits_in(value.low_bits(), leading);
  if (!high) return false;
  int64_t number = *high;
  if (size > 8) {
    const auto low = digits_in(value.low_bits() >> leading * 8 | value.high_bits() << (64 - leading * 8), 8);
    if (!low) return false;
    number = number * 100'000'000 + *low;
  }
  value = Value::of_int(number);
  return true;
}

/// Turns text of up to 8 bytes that is digits with one point among them into that float.
inline bool convert_short_fraction(Value& value) {
  static constexpr std::array<double, 8> kPowersOfTen = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
  if (!value.is_inline_text()) return false;
  const size_t size = value.as_text().size();
  const uint64_t word = value.low_bits();
  const size_t point = find_in_word(word, '.');
  if (size < 2 || size > sizeof word || point >= size) return false;
  const uint64_t before = (uint64_t{1} << point * 8) - 1;
  const std::optional<uint32_t> digits = digits_in((word & before) | (word >> 8 & ~before), size - 1);
  if (!digits) return false;
  // One division of two exact floats rounds only once.
  value = Value::of_float(*digits / kPowersOfTen[size - 1 - point]);
  return true;
}

}  // namespace storm
