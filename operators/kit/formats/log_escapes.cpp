#include "operators/kit/formats/log_escapes.h"

#include <charconv>
#include <optional>
#include <string>

#include "engine/base/text.h"

namespace storm {
namespace {

/// Removes `\x` or `\u` and so many hexadecimal digits, if the text starts with those.
std::optional<char32_t> take_hex(std::string_view& text, std::string_view opener, size_t digits) {
  const size_t size = opener.size() + digits;
  uint32_t number = 0;
  if (!text.starts_with(opener) || text.size() < size ||
      std::from_chars(text.data() + opener.size(), text.data() + size, number, 16).ptr != text.data() + size)
    return std::nullopt;
  text.remove_prefix(size);
  return number;
}

/// The first unit of UTF-16 has been taken from the text.
char32_t take_rest_of_character(char32_t unit, std::string_view& text) {
  if (unit < 0xD800 || unit > 0xDFFF) return unit;
  std::string_view rest = text;
  const char32_t low = take_hex(rest, "\\u", 4).value_or(0);
  if (unit >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) return kReplacementCharacter;
  text = rest;
  return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
}

}  // namespace

Value without_log_escapes(std::string_view text, TextStore& store) {
  constexpr std::string_view kLetters = "\"\\ntrbfv";
  constexpr std::string_view kMeanings = "\"\\\n\t\r\b\f\v";
  if (text.find('\\') == std::string_view::npos) return Value::of_text(text);
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t letter =
        rest.size() > 1 && rest[0] == '\\' ? kLetters.find(rest[1]) : std::string_view::npos;
    if (letter != std::string_view::npos) {
      plain += kMeanings[letter];
      rest.remove_prefix(2);
    } else if (const std::optional<char32_t> byte = take_hex(rest, "\\x", 2)) {
      plain += static_cast<char>(*byte);
    } else if (const std::optional<char32_t> unit = take_hex(rest, "\\u", 4)) {
      append_code_point(plain, take_rest_of_character(*unit, rest));
    } else {
      plain += rest.front();
      rest.remove_prefix(1);
    }
  }
  return is_utf8(plain) ? store.keep(plain) : Value::of_text(text);
}

}  // namespace storm
