#pragma once

#include <optional>
#include <string>
#include <string_view>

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

/// Turns text of one to eight digits, and nothing else, into that int, without a branch for each digit.
inline bool convert_short_digits(Value& value) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  if (!value.is_inline_text()) return false;
  const size_t size = value.as_text().size();
  if (size == 0 || size > 8) return false;
  uint64_t digits = (value.low_bits() ^ '0' * kEachByte) << (8 - size) * 8;
  if (((digits | (digits + (0x80 - 10) * kEachByte)) & 0x80 * kEachByte) != 0) return false;
  // Neighbours are joined into numbers of two digits, then four, then eight.
  digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF;
  value = Value::of_int(static_cast<uint32_t>(digits * 10000 + (digits >> 32)));
  return true;
}

}  // namespace storm
