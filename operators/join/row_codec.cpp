#include "operators/join/row_codec.h"

#include "engine/data/bytes.h"

namespace storm::row_codec {

std::string_view check_values(std::string_view padded, size_t count) {
  for (; count > 0; --count) {
    ByteReader::require(!padded.empty());
    const size_t tag = static_cast<uint8_t>(padded.front());
    ByteReader::require(tag < kInt || (tag > kInt && tag <= kInt + sizeof(uint64_t)) || tag >= kText);
    if (tag == kLongText) {
      uint64_t size = 0;
      std::memcpy(&size, padded.data() + 1, sizeof size);
      ByteReader::require(padded.size() > sizeof size && size < padded.size() - sizeof size);
    }
    ByteReader::require(tag < kText || tag - kText < padded.size());
    const char* end = &padded.front();
    const Value value = take(end);
    const auto size = static_cast<size_t>(end - padded.data());
    ByteReader::require(size <= padded.size() && fits_field(value));
    padded.remove_prefix(size);
  }
  return padded;
}

}  // namespace storm::row_codec
