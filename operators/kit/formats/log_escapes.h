#pragma once

#include <string_view>

#include "engine/tuple/text_store.h"

namespace storm {

/// The position of the first quote that no backslash escapes, or npos.
inline size_t find_closing_quote(std::string_view text) {
  for (size_t at = text.find('"'); at != std::string_view::npos; at = text.find('"', at + 1)) {
    size_t backslashes = 0;
    while (backslashes < at && text[at - 1 - backslashes] == '\\') ++backslashes;
    if (backslashes % 2 == 0) return at;
  }
  return std::string_view::npos;
}

/// Undoes the escapes that servers and logging libraries write: `\"`, `\\`, `\n` and the like, `\x22` and
/// `\u0022`. Any other stays, and so do all if the bytes would not be UTF-8. Long text refers to what is
/// given, or is kept by the store.
Value without_log_escapes(std::string_view text, TextStore& store);

}  // namespace storm
