#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "engine/base/byte_search.h"

namespace storm {

constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}
constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
}

/// Of ASCII.
constexpr bool is_letter_or_digit(char c) {
  return is_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr char32_t kReplacementCharacter = 0xFFFD;

std::string ascii_lower(std::string_view text);
/// Of valid text, a character at a time.
std::string lower_case(std::string_view text);

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

/// Joining files leaves one before a line.
inline std::string_view without_byte_order_mark(std::string_view line) {
  if (has_short_prefix(line, kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

/// Removes the first line from the text, and gives it without its LF or CRLF.
inline std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// Removes the prefix if the text has it.
inline bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!has_short_prefix(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// With a backslash before each of the special characters.
std::string backslashed(std::string_view text, std::string_view special);

std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

/// "1 task", "2 tasks".
std::string count_of(size_t count, std::string_view noun);

/// "1,234,567".
std::string with_commas(uint64_t count);

bool has_only_letters_digits_and(std::string_view others, std::string_view text);

bool is_utf8(std::string_view bytes);

/// Removes the first code point from text that is not empty. A stray byte gives U+FFFD.
char32_t take_code_point(std::string_view& text);
void append_code_point(std::string& out, char32_t code_point);

/// The first unit of the code point in UTF-16, which is what Java's charAt gives.
constexpr char16_t first_utf16_unit(char32_t code_point) {
  return static_cast<char16_t>(code_point < 0x10000 ? code_point : 0xD800 + ((code_point - 0x10000) >> 10));
}

/// The bytes as valid text, with U+FFFD in place of each stray one.
std::string repair_utf8(std::string_view bytes);

/// Text that is safe to show on a terminal: control characters are written as escapes.
std::string printable(std::string_view text);

/// Users' text inside a message: printable, in double quotes, and cut if it is long.
std::string quote(std::string_view text);

/// The terminal columns that printable text takes.
size_t display_width(std::string_view text);

}  // namespace storm
