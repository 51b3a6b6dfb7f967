#include "engine/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace storm {

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ascii_lower(c);
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string out;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string count_of(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string with_commas(uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

bool has_only_letters_digits_and(std::string_view others, std::string_view text) {
  return std::ranges::all_of(
      text, [&](char c) { return is_letter_or_digit(c) || others.find(c) != std::string::npos; });
}

bool is_utf8(std::string_view bytes) {
  return bytes.empty() || simdjson::validate_utf8(bytes.data(), bytes.size());
}

char32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t code_point = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code_point);
  text.remove_prefix(size > 0 ? static_cast<size_t>(size) : 1);
  return size > 0 ? static_cast<char32_t>(code_point) : kReplacementCharacter;
}

void append_code_point(std::string& out, char32_t code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data());
  out.append(reinterpret_cast<const char*>(bytes.data()), static_cast<size_t>(size));
}

std::string repair_utf8(std::string_view bytes) {
  if (is_utf8(bytes)) return std::string(bytes);
  std::string text;
  while (!bytes.empty()) append_code_point(text, take_code_point(bytes));
  return text;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    const bool reorders_text = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    if (c == '\t' || c == '\n' || c == '\r') {
      shown += '\\';
      shown += "tn..r"[c - '\t'];
    } else if (c < 0x20 || c == 0x7F) {
      shown += fmt::format("\\x{:02x}", static_cast<uint32_t>(c));
    } else if ((c >= 0x80 && c < 0xA0) || reorders_text) {
      shown += fmt::format("\\u{:04x}", static_cast<uint32_t>(c));
    } else {
      append_code_point(shown, c);
    }
  }
  return shown;
}

std::string quote(std::string_view text) {
  constexpr size_t kMostCharacters = 120;
  std::string_view rest = text;
  for (size_t i = 0; i < kMostCharacters && !rest.empty(); ++i) take_code_point(rest);
  text.remove_suffix(rest.size());
  return fmt::format("\"{}{}\"", printable(text), rest.empty() ? "" : "…");
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const auto code_point = static_cast<utf8proc_int32_t>(take_code_point(text));
    width += static_cast<size_t>(std::max(0, utf8proc_charwidth(code_point)));
  }
  return width;
}

std::string lower_case(std::string_view text) {
  std::string lower;
  while (!text.empty())
    append_code_point(lower,
                      static_cast<char32_t>(utf8proc_tolower(static_cast<int32_t>(take_code_point(text)))));
  return lower;
}

}  // namespace storm
