#include "operators/kit/formats/json_repair.h"

#include <algorithm>
#include <charconv>

#include "engine/base/text.h"
#include "engine/tuple/value.h"

namespace storm {
namespace {

constexpr size_t kEscapeBytes = 6;

enum class Half : uint8_t { None, High, Low };

/// Of the `\uXXXX` that the text starts with.
Half surrogate_at(std::string_view text) {
  if (text.size() < kEscapeBytes || !text.starts_with("\\u")) return Half::None;
  unsigned unit = 0;
  std::from_chars(&text[2], &text[2] + 4, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Half::None;
  return unit < 0xDC00 ? Half::High : Half::Low;
}

void move_bytes(std::string_view& from, size_t count, std::string& to) {
  to += from.substr(0, count);
  from.remove_prefix(std::min(count, from.size()));
}

void move_string(std::string_view& json, std::string& out) {
  for (move_bytes(json, 1, out); !json.empty() && json.front() != '"';) {
    const Half half = surrogate_at(json);
    if (half == Half::None) {
      move_bytes(json, json.front() == '\\' ? 2 : 1, out);
    } else if (half == Half::High && surrogate_at(json.substr(kEscapeBytes)) == Half::Low) {
      move_bytes(json, 2 * kEscapeBytes, out);
    } else {
      out += "\\ufffd";
      json.remove_prefix(kEscapeBytes);
    }
  }
  move_bytes(json, 1, out);
}

/// A number, or a word such as `true`.
void move_atom(std::string_view& json, std::string& out) {
  const std::string_view atom = json.substr(0, json.find_first_of("\"{}[],: \t\r\n"));
  const std::string_view bare = atom.substr(atom.starts_with('-') ? 1 : 0);
  json.remove_prefix(atom.size());
  if (bare == "NaN" || bare == "Infinity") {
    out += "null";
    return;
  }
  const bool whole = !bare.empty() && bare.front() != '0' && std::ranges::all_of(bare, is_digit);
  // Quotes would make a key of a number.
  const bool too_long =
      whole && !parse_number(atom).value_or(Value()).is_int() && !trim(json).starts_with(':');
  out.append(too_long ? 1 : 0, '"').append(atom).append(too_long ? 1 : 0, '"');
}

}  // namespace

std::optional<std::string> repair_json(std::string_view json) {
  std::string repaired;
  for (std::string_view rest = json; !rest.empty();) {
    if (rest.front() == '"') {
      move_string(rest, repaired);
    } else if (rest.front() == '-' || is_letter_or_digit(rest.front())) {
      move_atom(rest, repaired);
    } else {
      move_bytes(rest, 1, repaired);
    }
  }
  return repaired == json ? std::nullopt : std::optional(std::move(repaired));
}

}  // namespace storm
