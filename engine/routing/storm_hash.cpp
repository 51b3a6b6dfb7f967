#include "engine/routing/storm_hash.h"

#include "engine/base/text.h"
#include "engine/tuple/nested.h"

namespace storm {
namespace {

uint32_t string_hash(std::string_view text) {
  uint32_t hash = 0;
  for (size_t i = 0; i < text.size();) {
    const uint32_t lead = static_cast<uint8_t>(text[i]);
    if (lead < 0x80) {
      hash = 31 * hash + lead;
      i += 1;
    } else if (lead < 0xE0) {
      hash = 31 * hash + ((lead & 0x1FU) << 6 | (static_cast<uint8_t>(text[i + 1]) & 0x3FU));
      i += 2;
    } else {
      std::string_view rest = text.substr(i);
      const char32_t code_point = take_code_point(rest);
      hash = 31 * hash + first_utf16_unit(code_point);
      if (code_point >= 0x10000) hash = 31 * hash + 0xDC00 + (code_point & 0x3FF);
      i = text.size() - rest.size();
    }
  }
  return hash;
}

}  // namespace

uint32_t java_hash(const Value& value) {
  if (value.is_text()) return string_hash(value.as_text());
  if (const std::optional<int64_t> hash = hash_of_java_object(value)) return static_cast<uint32_t>(*hash);
  if (value.is_nested()) {
    const bool is_list = value.kind() == Kind::List;
    uint32_t hash = is_list ? 1 : 0;
    for (Items items(value); !items.empty();) {
      const uint32_t first = java_hash(items.next());
      hash = is_list ? 31 * hash + first : hash + (first ^ java_hash(items.next()));
    }
    return hash;
  }
  if (value.kind() == Kind::Bool) return value.as_bool() ? 1231 : 1237;
  const uint64_t bits = as_key(value).low_bits();
  return static_cast<uint32_t>(bits ^ bits >> 32);
}

void floor_mod(std::span<uint32_t> hashes, uint32_t tasks) {
  if (std::has_single_bit(tasks)) {
    for (uint32_t& hash : hashes) hash &= tasks - 1;
    return;
  }
  // A multiple of `tasks` makes the hash positive; two multiplications then stand in for the division.
  const int64_t lift = ((int64_t{1} << 31) / tasks + 1) * tasks;
  const uint64_t reciprocal = UINT64_MAX / tasks + 1;
  for (uint32_t& hash : hashes) {
    const uint64_t fraction = static_cast<uint64_t>(static_cast<int32_t>(hash) + lift) * reciprocal;
    hash = static_cast<uint32_t>(static_cast<__uint128_t>(fraction) * tasks >> 64);
  }
}

}  // namespace storm
