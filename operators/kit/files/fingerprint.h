#pragma once

#include <cstdint>
#include <string>

#include "engine/tuple/bytes.h"

namespace storm {

/// Tells cheaply whether a file still begins with the bytes that it had, by the first and the last of them.
struct Fingerprint {
  /// How many bytes of each end count. It is part of the checkpoint format, as is the hash.
  static constexpr size_t kSampleBytes = 4096;

  uint64_t size = 0;
  uint64_t hash = 0;

  /// Of the first `size` bytes of a file. If it has fewer, this fits no file.
  static Fingerprint of(uint64_t size, const std::string& path);
  /// Throws a RunError unless the file still begins so.
  void require_fit(const std::string& path) const;

  void save(ByteWriter& state) const;
  static Fingerprint restore(ByteReader& state);

  bool operator==(const Fingerprint&) const = default;
};

}  // namespace storm
