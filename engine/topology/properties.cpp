#include "engine/topology/properties.h"

#include <charconv>
#include <optional>

#include "engine/base/text.h"

namespace storm {
namespace {

constexpr std::string_view kBlanks = " \t\f";
constexpr std::string_view kLineEnds = "\r\n";
constexpr std::string_view kKeyEnds = "=: \t\f\r\n";

/// The offset of the first byte that is NUL or not UTF-8.
std::optional<size_t> first_stray_byte(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const size_t before = rest.size();
    const char32_t c = take_code_point(rest);
    if (c == 0 || (c == kReplacementCharacter && before - rest.size() == 1)) return text.size() - before;
  }
  return std::nullopt;
}

class PropertiesParser {
 public:
  PropertiesParser(const std::shared_ptr<const SourceText>& source, Diagnostics& diagnostics)
      : source_(source), diagnostics_(diagnostics), rest_(source->text) {}

  void parse(Properties& properties) {
    while (skip(" \t\f\r\n"), !rest_.empty()) {
      if (at_any("#!")) {
        advance_to(rest_.find_first_of(kLineEnds));
        continue;
      }
      const std::string key = text_until(kKeyEnds);
      skip_blanks();
      if (at_any("=:")) rest_.remove_prefix(1);
      skip_blanks();
      properties[key] = text_until(kLineEnds);
    }
  }

 private:
  bool at_any(std::string_view characters) const {
    return !rest_.empty() && characters.find(rest_.front()) != std::string_view::npos;
  }
  void advance_to(size_t position) { rest_.remove_prefix(std::min(position, rest_.size())); }
  void skip(std::string_view characters) { advance_to(rest_.find_first_not_of(characters)); }

  bool take(std::string_view prefix) { return take_prefix(rest_, prefix); }

  /// A backslash at the end of a line joins the next one to it, without that one's indent.
  bool take_continuation() {
    if (!take("\\\r\n") && !take("\\\n") && !take("\\\r")) return false;
    skip(kBlanks);
    return true;
  }

  void skip_blanks() {
    skip(kBlanks);
    while (take_continuation()) {
    }
  }

  std::string text_until(std::string_view ends) {
    std::string text;
    while (!rest_.empty() && !at_any(ends)) {
      if (take_continuation()) continue;
      if (rest_.starts_with("\\u")) {
        append_code_point(text, unicode_escape());
      } else if (!take("\\")) {
        append_code_point(text, take_code_point(rest_));
      } else if (!rest_.empty()) {
        append_code_point(text, unescaped(take_code_point(rest_)));
      }
    }
    return text;
  }

  static char32_t unescaped(char32_t c) {
    const size_t known = std::u32string_view(U"tnrf").find(c);
    return known == std::u32string_view::npos ? c : U"\t\n\r\f"[known];
  }

  std::optional<char32_t> utf16_unit() {
    constexpr size_t kDigits = 4;
    uint16_t unit = 0;
    if (!take("\\u") || rest_.size() < kDigits) return std::nullopt;
    const char* const end = &rest_.front() + kDigits;
    if (std::from_chars(&rest_.front(), end, unit, 16).ptr != end) return std::nullopt;
    rest_.remove_prefix(kDigits);
    return unit;
  }

  char32_t unicode_escape() {
    const Place place{source_, source_->text.size() - rest_.size()};
    const std::optional<char32_t> first = utf16_unit();
    if (!first) {
      diagnostics_.error(place, "\\u must be followed by four hex digits", "write a backslash as \\\\");
      return kReplacementCharacter;
    }
    if (*first < 0xD800 || *first > 0xDFFF) return *first;
    take_continuation();
    const char32_t second = utf16_unit().value_or(0);
    if (*first < 0xDC00 && second >= 0xDC00 && second <= 0xDFFF)
      return 0x10000 + ((*first - 0xD800) << 10) + (second - 0xDC00);
    diagnostics_.error(place, "this escape is only half of a surrogate pair");
    return kReplacementCharacter;
  }

  std::shared_ptr<const SourceText> source_;
  Diagnostics& diagnostics_;
  std::string_view rest_;
};

}  // namespace

void parse_properties(const std::shared_ptr<const SourceText>& source, Properties& properties,
                      Diagnostics& diagnostics) {
  if (const auto stray = first_stray_byte(source->text)) {
    diagnostics.error({source, *stray}, "this is not UTF-8 text; save the file in the encoding UTF-8");
  } else {
    PropertiesParser(source, diagnostics).parse(properties);
  }
}

}  // namespace storm
