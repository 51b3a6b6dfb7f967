#include "engine/tuple/encoding.h"

#include <cmath>

#include "engine/tuple/nested.h"

namespace storm {
namespace {

uint64_t unpack_unsigned(std::string_view& bytes) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

/// The first byte of a sort key.
enum class Rank : char { Null = 1, False, True, Number, NotANumber, Text, List, Map };

void append_number_key(std::string& out, const Value& value) {
  const double nearest = value.as_number() + 0.0;  // The sum turns -0 into 0.
  auto bits = std::bit_cast<uint64_t>(nearest);
  bits = std::signbit(nearest) ? ~bits : bits | uint64_t{1} << 63;
  // An int above 2^53 is up to 512 away from the nearest float; that distance orders those that share one.
  const auto distance = value.is_int() && std::abs(nearest) >= 0x1p53
                            ? static_cast<int>(value.as_int() - static_cast<__int128_t>(nearest))
                            : 0;
  constexpr size_t kBytes = 11;
  out.resize(out.size() + kBytes);
  char* key = &out[out.size() - kBytes];
  key[0] = static_cast<char>(Rank::Number);
  bits = __builtin_bswap64(bits);
  std::memcpy(key + 1, &bits, sizeof bits);
  key[9] = static_cast<char>((distance + 0x8000) >> 8);
  key[10] = static_cast<char>(distance);
}

void append_text_key(std::string& out, std::string_view text) {
  out += static_cast<char>(Rank::Text);
  // UTF-8 has no byte 0xFF, so every byte can move up by one and leave 0 to end the text.
  const size_t start = out.size();
  out += text;
  for (size_t i = start; i < out.size(); ++i) out[i] = static_cast<char>(static_cast<uint8_t>(out[i]) + 1);
  out += '\0';
}

}  // namespace

void pack_unsigned(std::string& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
  out += static_cast<char>(number);
}

void pack(std::string& out, const Value& value) {
  out += static_cast<char>(value.kind());
  switch (value.kind()) {
    case Kind::Null:
      break;
    case Kind::Bool:
      pack_unsigned(out, value.low_bits());
      break;
    case Kind::Int:
      pack_unsigned(out, to_zigzag(value.as_int()));
      break;
    case Kind::Float:
      pack_unsigned(out, __builtin_bswap64(value.low_bits()));
      break;
    case Kind::Text:
    case Kind::List:
    case Kind::Map:
      pack_unsigned(out, value.bytes().size());
      out += value.bytes();
      break;
  }
}

Value unpack(std::string_view& bytes) {
  const auto kind = static_cast<Kind>(bytes.front());
  bytes.remove_prefix(1);
  if (kind == Kind::Null) return {};
  const uint64_t number = unpack_unsigned(bytes);
  if (kind == Kind::Bool) return Value::of_bool(number != 0);
  if (kind == Kind::Int) return Value::of_int(from_zigzag(number));
  if (kind == Kind::Float) return Value::of_float(std::bit_cast<double>(__builtin_bswap64(number)));
  const Value value = Value::of_bytes(kind, bytes.substr(0, number));
  bytes.remove_prefix(number);
  return value;
}

void append_sort_key(std::string& out, const Value& value, Direction direction) {
  const size_t start = out.size();
  if (value.is_text()) {
    append_text_key(out, value.as_text());
  } else if (value.is_nested()) {
    out += static_cast<char>(value.kind() == Kind::List ? Rank::List : Rank::Map);
    for (const Value& item : items_in_order(value)) append_sort_key(out, item);
    out += '\0';
  } else if (value.is_null()) {
    out += static_cast<char>(Rank::Null);
  } else if (!value.is_number()) {
    out += static_cast<char>(value.as_bool() ? Rank::True : Rank::False);
  } else if (std::isnan(value.as_number())) {
    out += static_cast<char>(Rank::NotANumber);
  } else {
    append_number_key(out, value);
  }
  if (direction == Direction::Ascending) return;
  for (size_t i = start; i < out.size(); ++i) out[i] = static_cast<char>(~out[i]);
}

}  // namespace storm
