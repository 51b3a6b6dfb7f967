#include "operators/kit/text/words.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>

#include "engine/base/text.h"

namespace storm {
namespace {

using CodePoint = utf8proc_int32_t;

utf8proc_category_t category_of(char32_t c) {
  return utf8proc_category(static_cast<CodePoint>(c));
}

std::vector<CodePoint> decompose(std::string_view text) {
  std::vector<CodePoint> points(text.size());
  while (true) {
    const auto size = static_cast<size_t>(utf8proc_decompose(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
        points.data(), static_cast<utf8proc_ssize_t>(points.size()), UTF8PROC_DECOMPOSE));
    const bool fitted = size <= points.size();
    points.resize(size);
    if (fitted) return points;
  }
}

/// Whether, past any marks and apostrophes, the range begins with a letter that has case.
template <typename Iterator>
bool leads_to_cased(const Iterator& first, const Iterator& last) {
  const Iterator next = std::find_if(first, last, [](char32_t c) {
    return !is_mark(c) && c != '\'' && c != kCurlyApostrophe && c != '.' && c != ':';
  });
  return next != last && category_of(static_cast<char32_t>(*next)) >= UTF8PROC_CATEGORY_LU &&
         category_of(static_cast<char32_t>(*next)) <= UTF8PROC_CATEGORY_LT;
}

bool starts_with_word_character(std::string_view text) {
  return !text.empty() && is_word_character(take_code_point(text));
}

}  // namespace

bool is_letter(char32_t c) {
  return category_of(c) >= UTF8PROC_CATEGORY_LU && category_of(c) <= UTF8PROC_CATEGORY_LO;
}

bool is_mark(char32_t c) {
  return category_of(c) >= UTF8PROC_CATEGORY_MN && category_of(c) <= UTF8PROC_CATEGORY_ME;
}

bool is_word_character(char32_t c) {
  const utf8proc_category_t category = category_of(c);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

bool is_white_space(char32_t c) {
  if (c < 0x80) return is_space(static_cast<char>(c));
  return category_of(c) >= UTF8PROC_CATEGORY_ZS && category_of(c) <= UTF8PROC_CATEGORY_ZP;
}

char32_t to_upper(char32_t c) {
  return static_cast<char32_t>(utf8proc_toupper(static_cast<CodePoint>(c)));
}

std::string normalize(std::string_view token) {
  if (std::ranges::all_of(token, is_ascii)) return ascii_lower(token);
  std::vector<CodePoint> points = decompose(token);
  for (auto at = points.begin(); at != points.end(); ++at) {
    const bool final_sigma = *at == kCapitalSigma &&
                             leads_to_cased(std::reverse_iterator(at), points.rend()) &&
                             !leads_to_cased(at + 1, points.end());
    *at = final_sigma ? CodePoint{U'ς'} : utf8proc_tolower(*at);
  }
  const auto size =
      utf8proc_normalize_utf32(points.data(), static_cast<utf8proc_ssize_t>(points.size()),
                               static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE));
  std::string normalized;
  for (const CodePoint c : std::span(points).first(static_cast<size_t>(size))) {
    append_code_point(normalized, static_cast<char32_t>(c));
  }
  return normalized;
}

std::string fold_case(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return ascii_lower(text);
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  if (size < 0) throw std::bad_alloc();
  return {mapped, mapped + size};
}

std::vector<std::string> plain_tokens(std::string_view text, TokenMode mode) {
  std::vector<std::string> tokens;
  size_t start = 0;
  for (size_t at = 0; at < text.size();) {
    std::string_view rest = text.substr(at);
    const char32_t c = take_code_point(rest);
    const bool joins = (c == '\'' || c == kCurlyApostrophe) && at > start && starts_with_word_character(rest);
    const bool inside = mode == TokenMode::Whitespace ? !is_space(text[at]) : is_word_character(c) || joins;
    if (!inside && at > start) tokens.push_back(normalize(text.substr(start, at - start)));
    at = text.size() - rest.size();
    if (!inside) start = at;
  }
  if (start < text.size()) tokens.push_back(normalize(text.substr(start)));
  return tokens;
}

}  // namespace storm
