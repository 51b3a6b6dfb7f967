#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace storm {

static_assert(std::endian::native == std::endian::little, "Value keeps its tag in its last byte");

/// Checkpoints hold these numbers.
enum class Kind : uint8_t { Null, Bool, Int, Float, Text, List, Map };

/// One field of one tuple, in 16 bytes of which the last is a tag.
///
/// Text of up to 15 bytes lives in the value itself, padded with zeros, so most keys are hashed and
/// compared as two words. Longer text is a view: whoever holds the value keeps its bytes alive (see
/// TextStore). Text is always valid UTF-8. A list or a map is held in the same way, as the bytes that
/// nested.h describes.
class Value {
 public:
  static constexpr size_t kInlineBytes = 15;
  /// The tag of inline text is this plus its length.
  static constexpr uint8_t kInlineTag = 0x40;

  constexpr Value() = default;

  static constexpr Value of_bool(bool flag) { return {flag ? 1U : 0U, kBoolTag}; }
  static constexpr Value of_int(int64_t number) { return {static_cast<uint64_t>(number), kIntTag}; }
  static constexpr Value of_float(double number) { return {std::bit_cast<uint64_t>(number), kFloatTag}; }

  /// Copies short text and refers to long text.
  static Value of_text(std::string_view text) {
    if (text.size() > kInlineBytes) return {std::bit_cast<uint64_t>(text.data()), kViewTag, text.size()};
    const auto [low, high] = load_short(text);
    return {low, static_cast<uint8_t>(kInlineTag + text.size()), high};
  }

  /// The same for text, a list or a map.
  static Value of_bytes(Kind kind, std::string_view bytes) {
    const bool is_list = kind == Kind::List;
    if (kind == Kind::Text) return of_text(bytes);
    if (bytes.size() > kInlineBytes)
      return {std::bit_cast<uint64_t>(bytes.data()), is_list ? kListViewTag : kMapViewTag, bytes.size()};
    const auto [low, high] = load_short(bytes);
    return {low, static_cast<uint8_t>((is_list ? kInlineListTag : kInlineMapTag) + bytes.size()), high};
  }
  /// As of_text, but faster, for text that has 16 readable bytes from its start.
  static Value of_padded_text(const char* text, size_t size);

  Kind kind() const {
    if (is_text()) return Kind::Text;
    if (!has_bytes()) return static_cast<Kind>(tag());
    return tag() < kInlineMapTag || tag() == kListViewTag ? Kind::List : Kind::Map;
  }
  bool is_null() const { return tag() == kNullTag; }
  bool is_int() const { return tag() == kIntTag; }
  bool is_float() const { return tag() == kFloatTag; }
  bool is_number() const { return is_int() || is_float(); }
  bool is_text() const { return tag() >= kViewTag; }
  bool is_inline_text() const { return tag() >= kInlineTag; }
  /// A list or a map.
  bool is_nested() const { return has_bytes() && !is_text(); }
  /// Text, a list or a map.
  bool has_bytes() const { return tag() >= kInlineListTag; }
  /// Whether it has bytes that live elsewhere.
  bool is_view() const { return tag() >= kListViewTag && tag() <= kViewTag; }

  bool as_bool() const { return low_ != 0; }
  int64_t as_int() const { return static_cast<int64_t>(low_); }
  double as_float() const { return std::bit_cast<double>(low_); }
  /// An int or a float, as a float.
  double as_number() const { return is_int() ? static_cast<double>(as_int()) : as_float(); }

  /// Valid only while this very value stays where it is, since few bytes are inside it.
  std::string_view bytes() const& {
    if (is_view()) return {std::bit_cast<const char*>(low_), high_ & kBelowTag};
    return {reinterpret_cast<const char*>(this), tag() & kInlineBytes};
  }
  std::string_view bytes() const&& = delete;
  std::string_view as_text() const& { return bytes(); }
  std::string_view as_text() const&& = delete;
  /// Of a view: the same value, with its bytes in another place.
  Value moved_to(const char* copy) const { return {std::bit_cast<uint64_t>(copy), tag(), high_ & kBelowTag}; }

  /// The representation. Two keys (see as_key) that are not views are equal exactly if these are.
  constexpr uint64_t low_bits() const { return low_; }
  constexpr uint64_t high_bits() const { return high_; }

 private:
  static constexpr uint8_t kNullTag = 0, kBoolTag = 1, kIntTag = 2, kFloatTag = 3;
  static constexpr uint8_t kInlineListTag = 0x10, kInlineMapTag = 0x20;
  static constexpr uint8_t kListViewTag = 0x3D, kMapViewTag = 0x3E, kViewTag = 0x3F;
  static constexpr int kTagShift = 56;
  static constexpr uint64_t kBelowTag = (uint64_t{1} << kTagShift) - 1;

  constexpr Value(uint64_t low, uint8_t tag, uint64_t rest = 0)
      : low_(low), high_(rest | uint64_t{tag} << kTagShift) {}

  uint8_t tag() const { return static_cast<uint8_t>(high_ >> kTagShift); }

  template <typename Word>
  static uint64_t load(const char* bytes) {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  /// Up to 15 bytes as two zero-padded words, by overlapping loads that stay inside the text.
  static std::array<uint64_t, 2> load_short(std::string_view text) {
    const char* bytes = text.data();
    const size_t size = text.size();
    if (size >= 8) return {load<uint64_t>(bytes), load<uint64_t>(bytes + size - 8) >> 8 >> (15 - size) * 8};
    if (size >= 4) return {load<uint32_t>(bytes) | load<uint32_t>(bytes + size - 4) << (size - 4) * 8, 0};
    if (size >= 2) return {load<uint16_t>(bytes) | load<uint16_t>(bytes + size - 2) << (size - 2) * 8, 0};
    return {size == 1 ? load<uint8_t>(bytes) : 0, 0};
  }

  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

static_assert(sizeof(Value) == 16);

inline Value Value::of_padded_text(const char* text, size_t size) {
  static constexpr auto kMasks = [] {
    std::array<std::array<uint64_t, 2>, kInlineBytes + 1> masks{};
    for (size_t length = 0; length < masks.size(); ++length) {
      for (size_t i = 0; i < length; ++i) masks[length][i / 8] |= uint64_t{0xFF} << i % 8 * 8;
    }
    return masks;
  }();
  if (size > kInlineBytes) return {std::bit_cast<uint64_t>(text), kViewTag, size};
  return {load<uint64_t>(text) & kMasks[size][0], static_cast<uint8_t>(kInlineTag + size),
          load<uint64_t>(text + 8) & kMasks[size][1]};
}

/// The order of all values: null, bools, numbers by value, NaN, text by code point, lists item by item,
/// and maps by their entries in order of key.
std::weak_ordering compare(const Value& left, const Value& right);

/// The one spelling of a number as a key: a whole float becomes that int, and all NaNs become one.
Value as_key(const Value& value);
/// The same for any value. A list or a map is made anew in `room`, with its entries in order of key.
Value as_key(const Value& value, std::string& room);

/// The int or float that decimal text such as `-12`, `007`, `0.5` or `1e3` stands for.
std::optional<Value> parse_number(std::string_view text);

/// A number as it is, numeric text as its number, and nothing for the rest.
std::optional<Value> number_in(const Value& value);

/// Appends the value as it is printed: null as nothing, a float in its shortest exact form, a list or a
/// map as JSON.
void append_text(std::string& out, const Value& value);
std::string to_text(const Value& value);

/// The value for a message: text is quoted, escaped and shortened, and null is named.
std::string describe(const Value& value);

}  // namespace storm
