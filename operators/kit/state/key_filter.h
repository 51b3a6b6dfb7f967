#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/base/buffer.h"

namespace storm {

/// A Bloom filter over hashes. All the bits of one lie in one word, so a look costs one cache miss.
class KeyFilter {
 public:
  void reset(size_t bytes) { words_.assign(std::max<size_t>(1, bytes / sizeof(uint64_t)), 0); }
  void clear() { words_ = Buffer<uint64_t>(); }

  void add(uint64_t hash) { words_[word_of(hash)] |= bits_of(hash); }
  void prefetch(uint64_t hash) const { __builtin_prefetch(&words_[word_of(hash)]); }
  bool may_have(uint64_t hash) const { return (~words_[word_of(hash)] & bits_of(hash)) == 0; }

 private:
  /// By the first bits, so keys that are added in the order of their groups go through it once.
  size_t word_of(uint64_t hash) const { return static_cast<size_t>(__uint128_t{hash} * words_.size() >> 64); }

  static uint64_t bits_of(uint64_t hash) {
    uint64_t bits = 0;
    for (int shift = 0; shift < 30; shift += 6) bits |= uint64_t{1} << (hash >> shift & 63);
    return bits;
  }

  Buffer<uint64_t> words_;
};

}  // namespace storm
