#include "engine/tuple/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/tuple/nested.h"

namespace storm {

void append_json_string(std::string& out, std::string_view text) {
  constexpr std::string_view kSpecial = "\"\\\t\n\r";
  constexpr std::string_view kLetters = "\"\\tnr";
  const auto needs_escape = [](char c) { return static_cast<uint8_t>(c) < ' ' || c == '"' || c == '\\'; };
  out += '"';
  while (true) {
    const auto plain = static_cast<size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
    out += text.substr(0, plain);
    if (plain == text.size()) break;
    const size_t known = kSpecial.find(text[plain]);
    out += known == std::string_view::npos ? fmt::format("\\u{:04x}", int{text[plain]})
                                           : std::string{'\\', kLetters[known]};
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

void append_json(std::string& out, const Value& value) {
  if (value.is_text()) return append_json_string(out, value.as_text());
  if (value.is_null() || (value.is_float() && !std::isfinite(value.as_float()))) {
    out += "null";
    return;
  }
  if (!value.is_nested()) return append_text(out, value);
  const bool is_map = value.kind() == Kind::Map;
  out += is_map ? '{' : '[';
  size_t count = 0;
  for (Items items(value); !items.empty(); ++count) {
    if (count > 0) out += is_map && count % 2 == 1 ? ':' : ',';
    append_json(out, items.next());
  }
  out += is_map ? '}' : ']';
}

}  // namespace storm
