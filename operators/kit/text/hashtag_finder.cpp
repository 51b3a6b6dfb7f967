#include "operators/kit/text/hashtag_finder.h"

#include <algorithm>
#include <array>

#include "operators/kit/text/find_bytes_simd.h"
#include "operators/kit/text/hashtags.h"

namespace storm {
namespace {

/// Ends each text. It is no part of UTF-8.
constexpr char kEnd = '\xFF';
constexpr size_t kWordBits = 64;

bool is_gap(char c) {
  return c == ' ' || c == kEnd;
}

/// The tag that begins here, looking at 16 bytes side by side. Null unless it is ASCII and fits in a value.
Value short_tag_at(const char* text) {
  using Bytes = signed char __attribute__((vector_size(sizeof(Value))));
  const auto first_set = [](Bytes mask) {
    const auto [low, high] = std::bit_cast<std::array<uint64_t, 2>>(mask);
    // Without a branch, since tags are as often shorter than a word as longer.
    const auto in_low = static_cast<size_t>(std::countr_zero(low));
    return (in_low + in_low / kWordBits * static_cast<size_t>(std::countr_zero(high))) / 8;
  };
  Bytes bytes;
  std::memcpy(&bytes, text, sizeof bytes);
  const Bytes lower = bytes | ((bytes >= 'A') & (bytes <= 'Z') & ('a' - 'A'));
  const Bytes letters = (lower >= 'a') & (lower <= 'z');
  const Bytes inside = letters | ((bytes >= '0') & (bytes <= '9')) | (bytes == '_') | Bytes{-1};
  const size_t size = first_set(~inside);
  if (size > Value::kInlineBytes || first_set(letters) > size) return {};
  if (static_cast<int8_t>(text[size]) < static_cast<int8_t>(kEnd) || text[size] == ':') return {};
  return Value::of_padded_text(reinterpret_cast<const char*>(&lower), size);
}

uint64_t one_bit_for(const Value& tag) {
  constexpr uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  const uint64_t bits = tag.high_bits() + (tag.is_view() ? 0 : tag.low_bits());
  return uint64_t{1} << (bits * kOddMultiplier >> 58);
}

}  // namespace

std::span<const HashtagFinder::Found> HashtagFinder::find(std::span<const Value> texts, TextStore& store) {
  const std::string_view text = lay_out(texts);
  found_.clear();
  size_t done = 0;
  for (const Sign& sign : find_signs(text)) {
    if (sign.at < done) continue;
    if (text[sign.at] != '#') [[unlikely]] {
      if (text.substr(sign.at).starts_with(kWideHashSign)) done = add_plainly(text, sign, store);
      continue;
    }
    const Value tag = is_gap(text[sign.at - 1]) ? short_tag_at(&text[sign.at]) : Value();
    if (tag.is_null()) {
      done = add_plainly(text, sign, store);
    } else {
      Found& found = found_.emplace_back();
      found.tag = tag;
      found.parent = sign.parent;
    }
  }
  drop_repeats();
  return found_;
}

std::string_view HashtagFinder::lay_out(std::span<const Value> texts) {
  size_t size = 1;
  for (const Value& value : texts)
    size += 1 + (value.is_text() ? value.as_text().size() : value.is_nested() ? to_text(value).size() : 0);
  text_.resize(size + sizeof(Value));
  char* out = text_.data();
  *out++ = ' ';
  for (const Value& value : texts) {
    if (value.is_text())
      out = static_cast<char*>(mempcpy(out, value.as_text().data(), value.as_text().size()));
    if (value.is_nested()) out = std::ranges::copy(to_text(value), out).out;
    *out++ = kEnd;
  }
  std::fill_n(out, sizeof(Value), ' ');
  return {text_.data(), size};
}

std::span<const HashtagFinder::Sign> HashtagFinder::find_signs(std::string_view text) {
  marks_.resize((text.size() + kWordBits - 1) / kWordBits);
  mark_bytes(text, {'#', '#', kWideHashSign.front(), kEnd}, marks_.data());
  size_t count = 0;
  uint32_t parent = 0;
  for (size_t word = 0; word < marks_.size(); ++word) {
    if (signs_.size() < count + kWordBits) signs_.resize(2 * (count + kWordBits));
    Sign* const signs = signs_.data();
    for (uint64_t bits = marks_[word]; bits != 0; bits &= bits - 1) {
      const size_t at = word * kWordBits + static_cast<size_t>(std::countr_zero(bits));
      const auto is_end = static_cast<uint32_t>(text[at] == kEnd);
      signs[count] = {at, parent};
      parent += is_end;
      count += 1 - is_end;
    }
  }
  return {signs_.data(), count};
}

size_t HashtagFinder::add_plainly(std::string_view text, Sign sign, TextStore& store) {
  size_t begin = sign.at;
  size_t end = sign.at;
  while (!is_gap(text[begin - 1])) --begin;
  while (!is_gap(text[end])) ++end;
  for (const std::string& tag : plain_hashtags(text.substr(begin, end - begin))) {
    found_.push_back({store.keep(tag), sign.parent});
  }
  return end;
}

void HashtagFinder::drop_repeats() {
  size_t kept = 0;
  uint32_t parent = 0;
  uint64_t bits_of_parent = 0;
  remembered_ = 0;
  for (const Found& found : found_) {
    bits_of_parent *= static_cast<uint64_t>(found.parent == parent);
    parent = found.parent;
    const uint64_t bit = one_bit_for(found.tag);
    if ((bits_of_parent & bit) != 0 && is_repeat(found, kept)) continue;
    bits_of_parent |= bit;
    found_[kept++] = found;
  }
  found_.resize(kept);
}

bool HashtagFinder::is_repeat(const Found& found, size_t kept) {
  constexpr size_t kMostToCompare = 32;
  for (size_t i = kept; kept - i < kMostToCompare; --i) {
    if (i == 0 || found_[i - 1].parent != found.parent) return false;
    if (found_[i - 1].tag.as_text() == found.tag.as_text()) return true;
  }
  if (remembered_ == 0 || found_[remembered_ - 1].parent != found.parent) seen_ = {};
  for (; remembered_ < kept; ++remembered_) {
    if (found_[remembered_].parent == found.parent) seen_.emplace(found_[remembered_].tag.as_text());
  }
  return seen_.contains(std::string(found.tag.as_text()));
}

}  // namespace storm
