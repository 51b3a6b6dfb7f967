#include "operators/kit/text/hashtags.h"

#include <unordered_set>

#include "engine/base/text.h"
#include "operators/kit/text/words.h"

namespace storm {
namespace {

constexpr char32_t kNonJoiner = 0x200C;
constexpr char32_t kJoiner = 0x200D;

/// The marks that make an emoji of the character before them.
bool ends_emoji(char32_t c) {
  return c == 0xFE0E || c == 0xFE0F || c == 0x20E3;
}

bool is_tag_character(char32_t c) {
  return c == '_' || c == kNonJoiner || c == kJoiner || (is_word_character(c) && !ends_emoji(c));
}

bool may_be_inside_tag(char32_t c) {
  return std::u32string_view(U"\u00B7\u05BE\u05F3\u05F4\u0F0B\u3003\uFF5E\u301C").find(c) !=
         std::u32string_view::npos;
}

size_t size_of_sign(std::string_view text) {
  return text.starts_with('#') ? 1 : text.starts_with(kWideHashSign) ? kWideHashSign.size() : 0;
}

/// What stands behind a sign, as far as it is a tag.
std::string_view tag_at(std::string_view text) {
  bool has_letter = false;
  size_t size = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t c = take_code_point(rest);
    if (size > 0 && may_be_inside_tag(c)) continue;
    if (!is_tag_character(c)) break;
    has_letter = has_letter || is_letter(c);
    size = text.size() - rest.size();
  }
  return text.substr(0, has_letter && !text.substr(size).starts_with("://") ? size : 0);
}

bool starts_with_www(std::string_view text) {
  return ascii_lower(text.front()) == 'w' && ascii_lower(text.substr(0, 4)) == "www.";
}

/// Whether the text ends as `shop.example` or `shop.example:8080` does.
bool ends_with_host(std::string_view text) {
  const size_t before_port = text.find_last_not_of("0123456789");
  if (before_port != std::string_view::npos && text[before_port] == ':') text = text.substr(0, before_port);
  size_t letters = 0;
  for (; !text.empty() && is_letter_or_digit(text.back()) && !is_digit(text.back()); ++letters)
    text.remove_suffix(1);
  if (letters < 2 || text.size() < 2 || text.back() != '.') return false;
  const char last_of_name = text[text.size() - 2];
  return is_letter_or_digit(last_of_name) || !is_ascii(last_of_name);
}

}  // namespace

std::vector<std::string> plain_hashtags(std::string_view text) {
  std::vector<std::string> tags;
  std::unordered_set<std::string> seen;
  bool in_url = false;
  bool in_word = false;
  for (std::string_view rest = text; !rest.empty();) {
    in_url = in_url || rest.starts_with("://") || (!in_word && starts_with_www(rest)) ||
             (rest.front() == '/' && ends_with_host({text.begin(), rest.begin()}));
    if (const size_t sign = size_of_sign(rest); sign > 0 && !in_url && !in_word) {
      const std::string tag = "#" + normalize(tag_at(rest.substr(sign)));
      if (tag.size() > 1 && seen.insert(tag).second) tags.push_back(tag);
    }
    const char32_t c = take_code_point(rest);
    // A mark or a joiner belongs to what is before it, which may be no word.
    in_word = is_tag_character(c) && (in_word || (!is_mark(c) && c != kJoiner && c != kNonJoiner));
    in_url = in_url && c != '"' && c != '<' && c != '>' && !is_white_space(c);
  }
  return tags;
}

std::string normalize_hashtag(std::string_view tag) {
  return "#" + normalize(tag.substr(size_of_sign(tag)));
}

}  // namespace storm
