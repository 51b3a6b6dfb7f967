#include "operators/text/hashtags.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "engine/data/text.h"
#include "operators/text/words.h"

namespace storm {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_tag_character(char32_t c) {
  constexpr char32_t kNonJoiner = 0x200C;
  constexpr char32_t kJoiner = 0x200D;
  return c == '_' || c == kNonJoiner || c == kJoiner || is_word_character(c);
}

bool ends_with_tag_character(std::string_view text) {
  if (text.empty()) return false;
  size_t start = text.size() - 1;
  while ((text[start] & 0xC0) == 0x80) --start;
  text.remove_prefix(start);
  return is_tag_character(take_code_point(text));
}

/// Tells whether positions of one text, asked for in rising order, are inside a URL.
class UrlWatch {
 public:
  explicit UrlWatch(std::string_view text) : text_(text) {}

  bool covers(size_t position) {
    while (seen_ < position) {
      std::string_view rest = text_.substr(seen_);
      inside_ = inside_ || rest.starts_with("://") || starts_with_www(rest);
      const char32_t c = take_code_point(rest);
      if (c == '"' || c == '<' || c == '>' || is_white_space(c)) inside_ = false;
      seen_ = text_.size() - rest.size();
    }
    return inside_;
  }

 private:
  bool starts_with_www(std::string_view rest) const {
    return ascii_lower(rest.front()) == 'w' && ascii_lower(rest.substr(0, 4)) == "www." &&
           !ends_with_tag_character(text_.substr(0, seen_));
  }

  std::string_view text_;
  size_t seen_ = 0;
  bool inside_ = false;
};

/// The tag at the start of the text, or null if no letter is in the run behind its `#`.
Value tag_at(std::string_view text, TextStore& store) {
  bool has_letter = false;
  size_t size = 1;
  for (std::string_view rest = text.substr(1); !rest.empty(); size = text.size() - rest.size()) {
    const char32_t c = take_code_point(rest);
    if (!is_tag_character(c)) break;
    has_letter = has_letter || is_letter(c);
  }
  return has_letter ? store.keep(normalize(text.substr(0, size))) : Value();
}

/// The same, with all bytes looked at side by side. Null too unless the tag is ASCII and fits in a value.
Value short_tag_at(std::string_view text) {
  using Bytes = signed char __attribute__((vector_size(sizeof(Value))));
  const auto count_until_set = [](Bytes mask) {
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(mask);
    return static_cast<size_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
  };
  Bytes bytes{};
  if (text.size() >= sizeof bytes) {
    std::memcpy(&bytes, text.data(), sizeof bytes);
  } else {
    std::memcpy(&bytes, text.data(), text.size());
  }
  const Bytes lower = bytes | ((bytes >= 'A') & (bytes <= 'Z') & ('a' - 'A'));
  const Bytes letters = (lower >= 'a') & (lower <= 'z');
  const Bytes inside = letters | ((bytes >= '0') & (bytes <= '9')) | (bytes == '_') | Bytes{-1};
  const size_t size = count_until_set(~inside);
  if (size > Value::kInlineBytes || count_until_set(letters) > size || count_until_set(bytes < 0) == size)
    return {};
  return Value::of_padded_text(reinterpret_cast<const char*>(&lower), size);
}

bool same_tag(const Value& left, const Value& right) {
  if (left.high_bits() != right.high_bits()) return false;
  return left.is_view() ? left.as_text() == right.as_text() : left.low_bits() == right.low_bits();
}

/// Keeps the first of each, from `first` on.
void drop_repeats(Buffer<Value>& tags, size_t first) {
  constexpr size_t kMostToCompareInPairs = 32;
  Value* const begin = tags.data() + first;
  Value* end = begin;
  const std::span<const Value> all(begin, tags.size() - first);
  if (all.size() <= kMostToCompareInPairs) {
    for (const Value& tag : all) {
      if (std::none_of(begin, end, [&](const Value& earlier) { return same_tag(earlier, tag); }))
        *end++ = tag;
    }
  } else {
    std::unordered_set<std::string> seen;
    for (const Value& tag : all) {
      if (seen.emplace(tag.as_text()).second) *end++ = tag;
    }
  }
  tags.resize(static_cast<size_t>(end - tags.data()));
}

}  // namespace

void append_hashtags(std::string_view text, Buffer<Value>& tags, TextStore& store) {
  const size_t first = tags.size();
  UrlWatch urls(text);
  for (size_t at = text.find('#'); at != kNone; at = text.find('#', at + 1)) {
    const bool after_space = at == 0 || is_space(text[at - 1]);
    if (!after_space && (ends_with_tag_character(text.substr(0, at)) || urls.covers(at))) continue;
    Value tag = short_tag_at(text.substr(at));
    if (tag.is_null()) tag = tag_at(text.substr(at), store);
    if (!tag.is_null()) tags.push_back(tag);
  }
  if (tags.size() - first > 1) drop_repeats(tags, first);
}

}  // namespace storm
