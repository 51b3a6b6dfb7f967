#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What a token is, written plainly. Tokenizer is the fast way to the same tokens.

namespace storm {

enum class TokenMode : uint8_t {
  /// Runs of letters, marks and digits, with ' or ’ kept between two of them.
  Words,
  /// Runs between ASCII white space.
  Whitespace,
};

constexpr char32_t kCurlyApostrophe = U'’';
constexpr char32_t kCapitalSigma = U'Σ';

bool is_letter(char32_t c);
bool is_mark(char32_t c);
/// A letter, a mark or a decimal digit.
bool is_word_character(char32_t c);
bool is_white_space(char32_t c);
char32_t to_upper(char32_t c);

/// In lower case and NFC. A capital sigma that ends a word becomes ς, as Unicode prescribes.
std::string normalize(std::string_view token);

/// Unicode's full case folding, in NFC: "Straße" meets "STRASSE".
std::string fold_case(std::string_view text);

/// The normalized tokens of a text.
std::vector<std::string> plain_tokens(std::string_view text, TokenMode mode);

}  // namespace storm
