#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/data/bytes.h"

namespace storm {

/// Tells cheaply whether a file still begins with the bytes that it had, by the first and the last of them.
struct Fingerprint {
  /// How many bytes of each end count. It is part of the checkpoint format, as is the hash.
  static constexpr size_t kSampleBytes = 4096;

  uint64_t size = 0;
  uint64_t hash = 0;

  /// Of `size` bytes that begin with `head` and end with `tail`, each as long as a sample can be.
  static Fingerprint of(uint64_t size, std::string_view head, std::string_view tail);
  /// Of the first `size` bytes of an open file. If it has fewer, this fits no file.
  static Fingerprint of(uint64_t size, int fd);
  static Fingerprint of(uint64_t size, const std::string& path);

  void save(ByteWriter& state) const;
  static Fingerprint restore(ByteReader& state);

  bool operator==(const Fingerprint&) const = default;
};

}  // namespace storm
