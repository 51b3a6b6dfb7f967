#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace storm {

// For text so short that a call of the C library would cost more than the search.

/// The position of the first byte of a word that is `c`, or 8.
inline size_t find_in_word(uint64_t word, char c) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const uint64_t differences = word ^ static_cast<uint8_t>(c) * kEachByte;
  return static_cast<size_t>(std::countr_zero((differences - kEachByte) & ~differences & 0x80 * kEachByte)) /
         8;
}

/// The first `c` from `at` on, or else `end`.
inline const char* find_nearby(const char* at, const char* end, char c) {
  for (uint64_t word = 0; end - at >= std::ptrdiff_t{sizeof word}; at += sizeof word) {
    std::memcpy(&word, at, sizeof word);
    if (const size_t found = find_in_word(word, c); found < sizeof word) return at + found;
  }
  while (at < end && *at != c) ++at;
  return at;
}

inline bool has_short_prefix(std::string_view text, std::string_view prefix) {
  if (text.size() < prefix.size()) return false;
  for (size_t i = 0; i < prefix.size(); ++i) {
    if (text[i] != prefix[i]) return false;
  }
  return true;
}

}  // namespace storm
