#pragma once

#include <array>
#include <cmath>
#include <cstring>

#include "engine/api/run_settings.h"
#include "engine/tuple/number_text.h"
#include "engine/tuple/value.h"

namespace storm {

/// The tuned way to print the values that a format leaves as they are: numbers, null, and text that needs no
/// escape, quotes or guard.
class PlainCells {
 public:
  /// The room that `write` needs.
  static constexpr size_t kMostBytes = 1024;

  explicit PlainCells(Format format)
      : is_json_(format == Format::Json),
        is_csv_(format == Format::Csv),
        one_mark_(kEachByte * (is_csv_ ? ',' : '\\')),
        other_mark_(kEachByte * (is_csv_ || is_json_ ? '"' : '\\')) {}

  /// Gives the end, or null for any other value.
  char* write(char* out, const Value& value) const {
    if (value.is_int()) return write_int(out, value.as_int());
    if (value.is_text()) return write_text(out, value);
    if (value.is_float())
      return std::isfinite(value.as_float()) ? write_float(out, value.as_float()) : nullptr;
    if (!value.is_null()) return nullptr;
    return is_json_ ? static_cast<char*>(mempcpy(out, "null", 4)) : out;
  }

 private:
  static constexpr uint64_t kEachByte = 0x0101'0101'0101'0101;

  /// Has the high bit of the first byte that is a control character or a mark, and none before that.
  uint64_t find_marks(uint64_t word) const {
    const auto below = [](uint64_t bytes, uint64_t bound) { return (bytes - bound * kEachByte) & ~bytes; };
    return (below(word, ' ') | below(word ^ one_mark_, 1) | below(word ^ other_mark_, 1)) & 0x80 * kEachByte;
  }

  char* write_text(char* out, const Value& value) const {
    const std::string_view text = value.as_text();
    if (text.size() > kMostBytes - 2 * sizeof(Value)) return nullptr;
    if (is_csv_ && !text.empty() && (text[0] == '=' || text[0] == '+' || text[0] == '-' || text[0] == '@'))
      return nullptr;
    *out = '"';
    out += is_json_ ? 1 : 0;
    if (value.is_inline_text()) {
      // The zeros behind the text, or else its tag, look like a mark.
      const uint64_t low = find_marks(value.low_bits());
      const int bit = low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(find_marks(value.high_bits()));
      if (static_cast<size_t>(bit) / 8 < text.size()) return nullptr;
      std::memcpy(out, &value, sizeof value);
    } else if (!copy_plain(out, text)) {
      return nullptr;
    }
    out += text.size();
    *out = '"';
    return out + (is_json_ ? 1 : 0);
  }

  bool copy_plain(char* out, std::string_view text) const {
    uint64_t marks = 0;
    const auto copy_at = [&](size_t at) {
      std::array<uint64_t, 2> words;
      std::memcpy(words.data(), &text[at], sizeof words);
      std::memcpy(out + at, words.data(), sizeof words);
      marks |= find_marks(words[0]) | find_marks(words[1]);
    };
    for (size_t at = 0; at + sizeof(Value) < text.size(); at += sizeof(Value)) copy_at(at);
    copy_at(text.size() - sizeof(Value));
    return marks == 0;
  }

  bool is_json_;
  bool is_csv_;
  uint64_t one_mark_;
  uint64_t other_mark_;
};

}  // namespace storm
