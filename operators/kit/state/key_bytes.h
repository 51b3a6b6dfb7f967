#pragma once

#include <xxhash.h>

#include <array>
#include <bit>
#include <cstring>
#include <string>

#include "engine/tuple/encoding.h"

namespace storm {

// The keys of spilled records, which sort as bytes.

/// A key's group is the first bits of its hash. Spilled keys lie in the order of their groups.
constexpr size_t kKeyGroupBytes = 4;

inline void append_big_endian(std::string& out, uint64_t number, size_t bytes = sizeof(uint64_t)) {
  const auto all = std::bit_cast<std::array<char, sizeof number>>(__builtin_bswap64(number));
  out.append(all.end() - bytes, bytes);
}

/// A time as a Record::prefix, and back.
constexpr uint64_t prefix_of_time(int64_t time) {
  return static_cast<uint64_t>(time) ^ uint64_t { 1 } << 63;
}
constexpr int64_t time_of_prefix(uint64_t prefix) {
  return static_cast<int64_t>(prefix ^ uint64_t{1} << 63);
}

/// Checkpoints hold it, so it never changes.
inline uint64_t hash_of_packed(std::string_view key) {
  return XXH3_64bits(key.data(), key.size());
}

/// Appends the key's group and then the key, packed. Gives its hash.
inline uint64_t append_grouped(std::string& out, const Value& key) {
  const size_t start = out.size();
  out.append(kKeyGroupBytes, '\0');
  pack(out, key);
  const uint64_t hash = hash_of_packed(std::string_view(out).substr(start + kKeyGroupBytes));
  const uint64_t first_bytes = __builtin_bswap64(hash);
  std::memcpy(&out[start], &first_bytes, kKeyGroupBytes);
  return hash;
}

}  // namespace storm
