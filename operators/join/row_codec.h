#pragma once

#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "engine/api/rows.h"
#include "engine/data/encoding.h"
#include "operators/sorting/padded_bytes.h"

/// Rows as joins hold them: value after value, each a tag and then its bytes. So rows side by side are a
/// row again, and zeros are a row of nulls. Unlike `pack`, this moves whole words and never loops over
/// bytes, so it works only in PaddedBytes. Checkpoints hold this form, and later releases read it.
namespace storm::row_codec {

/// The tags of an int and of short text have its size added.
enum Tag : uint8_t { kNull, kFalse, kTrue, kFloat, kLongText, kInt, kText = 16 };

constexpr size_t kLongestShortText = UINT8_MAX - kText;
/// What a value takes at most, besides text that is not inline.
constexpr size_t kValueBytes = 1 + Value::kInlineBytes;

inline char* put_word(char* out, size_t tag, uint64_t word, size_t size = sizeof(uint64_t)) {
  *out = static_cast<char>(tag);
  std::memcpy(out + 1, &word, sizeof word);
  return out + 1 + size;
}

/// Writes a value and gives its end.
inline char* put(char* out, const Value& value) {
  if (value.is_int()) {
    const uint64_t zigzag = to_zigzag(value.as_int());
    const auto size = static_cast<size_t>(71 - std::countl_zero(zigzag | 1)) / 8;
    return put_word(out, kInt + size, zigzag, size);
  }
  if (value.is_inline_text()) {
    const size_t size = value.as_text().size();
    *out = static_cast<char>(kText + size);
    std::memcpy(out + 1, &value, sizeof value);
    return out + 1 + size;
  }
  if (value.is_view()) {
    const std::string_view text = value.as_text();
    out = text.size() > kLongestShortText ? put_word(out, kLongText, text.size())
                                          : put_word(out, kText + text.size(), 0, 0);
    return std::ranges::copy(text, out).out;
  }
  if (value.is_float()) return put_word(out, kFloat, value.low_bits());
  return put_word(out, value.is_null() ? kNull : value.as_bool() ? kTrue : kFalse, 0, 0);
}

/// Reads a value and moves past it. Long text refers to those bytes.
inline Value take(const char*& in) {
  const size_t tag = static_cast<uint8_t>(*in++);
  if (tag >= kText) return Value::of_padded_text(std::exchange(in, in + (tag - kText)), tag - kText);
  uint64_t word = 0;
  std::memcpy(&word, in, sizeof word);
  if (tag > kInt) {
    in += tag - kInt;
    word &= UINT64_MAX >> (64 - (tag - kInt) * 8);
    return Value::of_int(from_zigzag(word));
  }
  if (tag < kFloat) return tag == kNull ? Value() : Value::of_bool(tag == kTrue);
  in += sizeof word;
  if (tag == kFloat) return Value::of_float(std::bit_cast<double>(word));
  return Value::of_text({std::exchange(in, in + word), word});
}

inline Value value_of(Origin origin) {
  return Value::of_int(std::bit_cast<int64_t>(origin));
}

inline Origin origin_in(const Value& value) {
  return std::bit_cast<Origin>(value.as_int());
}

/// What follows `count` values in bytes that may be nonsense. Throws DamagedBytes.
std::string_view check_values(std::string_view padded, size_t count);

/// Writes the rows of a batch behind their keys, as records.
class Writer {
 public:
  /// `with_origins` adds a last value from which `origin_in` gives the row's origin back.
  Writer(const Rows& rows, bool with_origins) {
    for (size_t i = 0; i < rows.width(); ++i) columns_.push_back(rows.column(i).data());
    if (!with_origins) return;
    for (size_t row = 0; row < rows.size(); ++row) origins_.push_back(value_of(rows.origin(row)));
    columns_.push_back(origins_.data());
  }

  /// `records` is a RecordList, a RecordSorter or the like.
  template <typename Records>
  void write(const Value& key, size_t row, Records& records) const {
    const std::span<const Value* const> columns = columns_;
    const std::string_view key_bytes = key.as_text();
    size_t most = key_bytes.size() + columns.size() * kValueBytes;
    for (const Value* column : columns) most += column[row].is_view() ? column[row].as_text().size() : 0;
    records.add(key_bytes.size(), most, [&](char* out) {
      if (key.is_view()) {
        std::ranges::copy(key_bytes, out);
      } else {
        std::memcpy(out, &key, sizeof key);
      }
      out += key_bytes.size();
      for (const Value* column : columns) out = put(out, column[row]);
      return out;
    });
  }

  /// Writes each row whose key is not null.
  template <typename Records>
  void write_all(std::span<const Value> keys, Records& records) const {
    for (size_t row = 0; row < keys.size(); ++row) {
      if (!keys[row].is_null()) write(keys[row], row, records);
    }
  }

 private:
  std::vector<const Value*> columns_;
  std::vector<Value> origins_;
};

/// Adds what stands in for the rows of an optional side that lacks a key.
template <typename Records>
void write_nulls(size_t width, Records& records) {
  records.add(0, width, [&](char* out) { return std::fill_n(out, width, kNull); });
}

}  // namespace storm::row_codec
