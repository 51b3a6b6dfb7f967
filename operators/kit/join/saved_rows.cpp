#include "operators/kit/join/saved_rows.h"

#include <cstring>

#include "engine/tuple/encoding.h"

namespace storm {
namespace {

std::string_view take_bytes(std::string_view& from, uint64_t size) {
  ByteReader::require(size <= from.size());
  return std::exchange(from, from.substr(size)).substr(0, size);
}

uint64_t take_word(std::string_view& from, size_t size) {
  uint64_t word = 0;
  ByteReader::require(size <= sizeof word);
  std::memcpy(&word, take_bytes(from, size).begin(), size);
  return word;
}

Value take_tagged(std::string_view& row) {
  // The tags of an int and of short text have its size added.
  enum Tag : uint8_t { kNull, kFalse, kTrue, kFloat, kLongText, kInt, kText = 16 };
  const uint64_t tag = take_word(row, 1);
  if (tag >= kText) return Value::of_text(take_bytes(row, tag - kText));
  if (tag >= kInt) return Value::of_int(from_zigzag(take_word(row, tag - kInt)));
  if (tag < kFloat) return tag == kNull ? Value() : Value::of_bool(tag == kTrue);
  const uint64_t word = take_word(row, sizeof(uint64_t));
  return tag == kFloat ? Value::of_float(std::bit_cast<double>(word)) : Value::of_text(take_bytes(row, word));
}

}  // namespace

SavedRows::SavedRows(StateReader& state) : packed_(StateReader(state).count() == kMark) {
  if (packed_) state.count();
}

std::span<Value> SavedRows::read(std::string_view row, size_t width) {
  values_.resize(width);
  ByteReader packed(row);
  for (Value& value : values_) {
    value = packed_ ? packed.value() : take_tagged(row);
    ByteReader::require(fits_field(value));
  }
  ByteReader::require(packed_ ? packed.empty() : row.empty());
  return values_;
}

}  // namespace storm
