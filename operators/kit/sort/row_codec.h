#pragma once

#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "engine/api/rows.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/sort/padded_bytes.h"

/// Rows as operators hold them: value after value, in the bytes of `pack`. So rows side by side are a row
/// again, and zeros are a row of nulls. This is the tuned way to those bytes: it moves whole words, and so
/// works only in PaddedBytes.
namespace storm::row_codec {

/// What a value takes at most, besides text that is not inline.
constexpr size_t kValueBytes = 2 + Value::kInlineBytes;
/// The bit of each byte of LEB128 that says that another follows.
constexpr uint64_t kMoreBits = 0x8080'8080'8080'8080;
constexpr int kBitsInWord = 56;

/// Gives each 7 of the low 56 bits a byte.
constexpr uint64_t spread(uint64_t bits) {
  bits = (bits & 0x0000'0000'0FFF'FFFF) | (bits & 0x00FF'FFFF'F000'0000) << 4;
  bits = (bits & 0x0000'3FFF'0000'3FFF) | (bits & 0x0FFF'C000'0FFF'C000) << 2;
  return (bits & 0x007F'007F'007F'007F) | (bits & 0x3F80'3F80'3F80'3F80) << 1;
}

constexpr uint64_t gather(uint64_t bytes) {
  bytes = (bytes & 0x007F'007F'007F'007F) | (bytes & 0x7F00'7F00'7F00'7F00) >> 1;
  bytes = (bytes & 0x0000'3FFF'0000'3FFF) | (bytes & 0x3FFF'0000'3FFF'0000) >> 2;
  return (bytes & 0x0000'0000'0FFF'FFFF) | (bytes & 0x0FFF'FFFF'0000'0000) >> 4;
}

inline char* put_word(char* out, uint64_t word, size_t size) {
  std::memcpy(out, &word, sizeof word);
  return out + size;
}

[[gnu::always_inline]] inline char* put_unsigned(char* out, uint64_t number) {
  if (number >> kBitsInWord != 0) {
    out = put_word(out, spread(number) | kMoreBits, sizeof number);
    number >>= kBitsInWord;
  }
  const uint64_t bytes = spread(number);
  const auto last = static_cast<size_t>(63 - std::countl_zero(bytes | 1)) / 8;
  return put_word(out, bytes | (kMoreBits & ((uint64_t{1} << 8 * last) - 1)), last + 1);
}

[[gnu::always_inline]] inline uint64_t take_unsigned(const char*& in) {
  uint64_t word = 0;
  std::memcpy(&word, in, sizeof word);
  if (const uint64_t ends = ~word & kMoreBits; ends != 0) {
    in += std::countr_zero(ends) / 8 + 1;
    return gather(word & (ends ^ (ends - 1)));
  }
  // A ninth byte with its high bit set is followed by the 1 that is the number's own highest bit.
  const uint64_t highest = static_cast<uint8_t>(in[sizeof word]);
  in += sizeof word + 1 + (highest >> 7);
  return gather(word) | highest << kBitsInWord;
}

/// Writes a value and gives its end.
[[gnu::always_inline]] inline char* put(char* out, const Value& value) {
  *out++ = static_cast<char>(value.kind());
  if (value.is_int()) return put_unsigned(out, to_zigzag(value.as_int()));
  if (value.is_inline_text()) {
    const size_t size = value.as_text().size();
    *out = static_cast<char>(size);
    std::memcpy(out + 1, &value, sizeof value);
    return out + 1 + size;
  }
  if (value.has_bytes()) return std::ranges::copy(value.bytes(), put_unsigned(out, value.bytes().size())).out;
  if (value.is_null()) return out;
  return put_unsigned(out, value.is_float() ? __builtin_bswap64(value.low_bits()) : value.low_bits());
}

inline size_t most_bytes_of(const Value& value) {
  return kValueBytes + (value.is_view() ? value.bytes().size() : 0);
}

[[gnu::always_inline]] inline void append(PaddedBytes& out, const Value& value) {
  out.end_at(put(out.room(most_bytes_of(value)), value));
}

/// Reads a value and moves past it. Long text refers to those bytes.
[[gnu::always_inline]] inline Value take(const char*& in) {
  const auto kind = static_cast<Kind>(*in++);
  if (kind == Kind::Text) {
    const size_t size = static_cast<int8_t>(*in) >= 0 ? static_cast<uint8_t>(*in++) : take_unsigned(in);
    return Value::of_padded_text(std::exchange(in, in + size), size);
  }
  if (kind == Kind::Null) return {};
  const uint64_t number = take_unsigned(in);
  if (kind == Kind::Int) return Value::of_int(from_zigzag(number));
  if (kind > Kind::Text) return Value::of_bytes(kind, {std::exchange(in, in + number), number});
  return kind == Kind::Bool ? Value::of_bool(number != 0)
                            : Value::of_float(std::bit_cast<double>(__builtin_bswap64(number)));
}

inline Value value_of(Origin origin) {
  return Value::of_int(static_cast<int64_t>(origin.bits()));
}

inline Origin origin_in(const Value& value) {
  return Origin::of_bits(value.low_bits());
}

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

  /// Of one row, which is row 0.
  explicit Writer(std::span<const Value> row) {
    for (const Value& value : row) columns_.push_back(&value);
  }

  /// `records` is a RecordList, a RecordSorter or the like.
  template <typename Records>
  void write(const Value& key, size_t row, Records& records) const {
    const std::span<const Value* const> columns = columns_;
    const std::string_view key_bytes = key.as_text();
    size_t most = key_bytes.size() + columns.size() * kValueBytes;
    for (const Value* column : columns) most += column[row].is_view() ? column[row].bytes().size() : 0;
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
  const std::string nulls(width, '\0');
  records.add(0, nulls.size(), [&](char* out) { return std::ranges::copy(nulls, out).out; });
}

}  // namespace storm::row_codec
