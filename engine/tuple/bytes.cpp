#include "engine/tuple/bytes.h"

#include "engine/base/text.h"
#include "engine/tuple/encoding.h"
#include "engine/tuple/nested.h"

namespace storm {
namespace {

/// A length that is filled in later is padded to this many bytes.
constexpr size_t kPaddedLength = 6;

}  // namespace

bool fits_field(const Value& value) {
  return !value.is_text() || is_utf8(value.as_text());
}

void ByteWriter::put_count(uint64_t number) {
  pack_unsigned(bytes_, number);
}

void ByteWriter::put_int(int64_t number) {
  put_count(to_zigzag(number));
}

void ByteWriter::put_bytes(std::string_view bytes) {
  put_count(bytes.size());
  bytes_ += bytes;
}

void ByteWriter::put_value(const Value& value) {
  pack(bytes_, value);
}

size_t ByteWriter::begin_bytes() {
  bytes_.append(kPaddedLength, '\0');
  return bytes_.size();
}

void ByteWriter::end_bytes(size_t begin) {
  size_t length = bytes_.size() - begin;
  for (size_t at = begin - kPaddedLength; at < begin; ++at, length >>= 7)
    bytes_[at] = static_cast<char>((length & 0x7F) | (at + 1 < begin ? 0x80 : 0));
}

uint64_t ByteReader::count() {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    require(!rest_.empty() && shift < 64);
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

size_t ByteReader::index(size_t limit) {
  const uint64_t number = count();
  require(number < limit);
  return number;
}

int64_t ByteReader::integer() {
  return from_zigzag(count());
}

std::string_view ByteReader::bytes() {
  const uint64_t size = count();
  require(size <= rest_.size());
  const std::string_view bytes = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return bytes;
}

Value ByteReader::value() {
  return value_within(2 * kMostNesting);
}

Value ByteReader::value_within(size_t levels) {
  std::string_view packed = rest_;
  require(!rest_.empty());
  const auto kind = static_cast<Kind>(rest_.front());
  rest_.remove_prefix(1);
  if (kind == Kind::Text) return Value::of_text(bytes());
  if (kind == Kind::List || kind == Kind::Map) {
    require(levels > 0);
    const std::string_view content = bytes();
    for (ByteReader items(content); !items.empty();) {
      if (kind == Kind::Map) {
        const Value key = items.value_within(0);
        require(key.is_text() && fits_field(key));
      }
      require(fits_field(items.value_within(levels - 1)));
    }
    return Value::of_bytes(kind, content);
  }
  require(kind == Kind::Null || kind == Kind::Bool || kind == Kind::Int || kind == Kind::Float);
  if (kind != Kind::Null) count();
  return unpack(packed);
}

Value ByteReader::field() {
  const Value read = value();
  require(fits_field(read));
  return read;
}

}  // namespace storm
