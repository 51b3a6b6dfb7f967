#include "operators/kit/lua/tokens.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "engine/base/text.h"

namespace storm::lua {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"and", "break", "do",  "else", "elseif", "end",    "false",  "for",  "function", "goto",  "if",
     "in",  "local", "nil", "not",  "or",     "repeat", "return", "then", "true",     "until", "while"});
/// With those of other languages that people write by mistake.
constexpr auto kLongSymbols = std::to_array<std::string_view>(
    {"...", "..", "::", "==", "~=", "<=", ">=", "<<", ">>", "//", "!=", "<>", "&&", "||"});

bool in_name(char c) {
  return is_letter_or_digit(c) || c == '_';
}

size_t length_through(std::string_view text, std::string_view closer) {
  const size_t found = text.find(closer);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

/// Of the `[==[ … ]==]` that the text starts with, if it does.
std::optional<size_t> long_bracket_length(std::string_view text) {
  const size_t second = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || second == std::string_view::npos || text[second] != '[') return std::nullopt;
  return length_through(text, "]" + std::string(second - 1, '=') + "]");
}

size_t quoted_length(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2U : 1U;
  return std::min(end + 1, text.size());
}

size_t number_length(std::string_view text) {
  const char exponent = text.starts_with("0x") || text.starts_with("0X") ? 'p' : 'e';
  size_t end = 1;
  for (; end < text.size(); ++end) {
    const bool is_sign = (text[end] == '-' || text[end] == '+') && ascii_lower(text[end - 1]) == exponent;
    if (!is_sign && !in_name(text[end]) && text[end] != '.') break;
  }
  return end;
}

Token first_token(std::string_view text) {
  using enum Token::Type;
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {Number, text.substr(0, number_length(text))};
  }
  if (in_name(text[0])) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, in_name));
    return {std::ranges::count(kKeywords, word) > 0 ? Keyword : Name, word};
  }
  if (text[0] == '"' || text[0] == '\'') return {String, text.substr(0, quoted_length(text))};
  if (const auto length = long_bracket_length(text)) return {String, text.substr(0, *length)};
  for (const std::string_view symbol : kLongSymbols) {
    if (text.starts_with(symbol)) return {Symbol, symbol};
  }
  std::string_view rest = text;
  take_code_point(rest);
  return {Symbol, text.substr(0, text.size() - rest.size())};
}

void mark_keys(std::vector<Token>& tokens) {
  std::vector<std::string_view> openers;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_one_of({"{", "(", "[", "function", "do", "if"})) openers.push_back(tokens[i].text);
    if (openers.empty()) continue;
    if (tokens[i].text == "=" && openers.back() == "{") tokens[i - 1].is_key = true;
    if (tokens[i].is_one_of({"}", ")", "]", "end"})) openers.pop_back();
  }
}

}  // namespace

Tokens::Tokens(std::string_view code) {
  for (size_t offset = 0; offset < code.size();) {
    const std::string_view rest = code.substr(offset);
    if (is_space(rest[0])) {
      ++offset;
    } else if (rest.starts_with("--")) {
      offset += 2 + long_bracket_length(rest.substr(2)).value_or(length_through(rest.substr(2), "\n"));
    } else {
      Token& token = tokens_.emplace_back(first_token(rest));
      token.offset = offset;
      offset = token.end();
    }
  }
  mark_keys(tokens_);
}

bool Tokens::is_variable(size_t index) const {
  const std::string_view before = (*this)[index - 1].text;
  const Token token = (*this)[index];
  return token.type == Token::Type::Name && !token.is_key && before != "." && before != ":";
}

bool Tokens::is_assigned(size_t index) const {
  const Tokens& tokens = *this;
  if (!is_variable(index)) return false;
  if (tokens[index - 1].text == "function") return tokens[index + 1].text == "(";
  while (tokens[index + 1].text == "," && is_variable(index + 2)) index += 2;
  return tokens[index + 1].text == "=";
}

bool is_identifier(std::string_view name) {
  const Token token = Tokens(name)[0];
  return token.type == Token::Type::Name && token.text == name;
}

}  // namespace storm::lua
