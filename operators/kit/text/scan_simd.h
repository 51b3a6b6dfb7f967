#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/base/text.h"

// The vector loops of Tokenizer. Text is a whole number of blocks with one readable byte behind them,
// and each list has room for one entry a byte and one block more.

namespace storm {

constexpr size_t kScanBlock = 64;

/// An ASCII letter or digit, or any byte that is not ASCII.
constexpr bool may_be_in_word(char c) {
  return !is_ascii(c) || is_letter_or_digit(c);
}

/// Lists where the characters that are not ASCII begin, and gives their number.
size_t find_lead_bytes(const char* text, size_t size, uint32_t* offsets);

/// Turns ASCII to lower case, lists where tokens begin and end in turn, and gives the number of entries.
/// Every byte that is not ASCII counts as part of a token. The text ends with a space.
size_t find_token_bounds(char* text, size_t size, bool words_only, uint32_t* offsets);

}  // namespace storm
