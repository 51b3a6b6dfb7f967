#include "operators/text/hashtags.h"

#include <unordered_set>

#include "engine/data/text.h"
#include "operators/text/words.h"

namespace storm {
namespace {

bool is_tag_character(char32_t c) {
  constexpr char32_t kNonJoiner = 0x200C;
  constexpr char32_t kJoiner = 0x200D;
  return c == '_' || c == kNonJoiner || c == kJoiner || is_word_character(c);
}

/// The tag at the start of the text; empty if no letter is in the run behind its `#`.
std::string_view tag_at(std::string_view text) {
  bool has_letter = false;
  size_t size = 1;
  for (std::string_view rest = text.substr(1); !rest.empty(); size = text.size() - rest.size()) {
    const char32_t c = take_code_point(rest);
    if (!is_tag_character(c)) break;
    has_letter = has_letter || is_letter(c);
  }
  return text.substr(0, has_letter ? size : 0);
}

bool starts_with_www(std::string_view text) {
  return ascii_lower(text.front()) == 'w' && ascii_lower(text.substr(0, 4)) == "www.";
}

}  // namespace

std::vector<std::string> plain_hashtags(std::string_view text) {
  std::vector<std::string> tags;
  std::unordered_set<std::string> seen;
  bool in_url = false;
  bool in_word = false;
  while (!text.empty()) {
    in_url = in_url || text.starts_with("://") || (!in_word && starts_with_www(text));
    if (text.front() == '#' && !in_url && !in_word) {
      const std::string tag = normalize(tag_at(text));
      if (!tag.empty() && seen.insert(tag).second) tags.push_back(tag);
    }
    const char32_t c = take_code_point(text);
    in_word = is_tag_character(c);
    in_url = in_url && c != '"' && c != '<' && c != '>' && !is_white_space(c);
  }
  return tags;
}

}  // namespace storm
