#pragma once

#include <algorithm>
#include <cstdint>

#include "engine/base/buffer.h"

namespace storm {

/// A Bloom filter over hashes. All the bits of one lie in one word, so a look costs one cache miss.
class KeyFilter {
 public:
  explicit KeyFilter(size_t most_bytes) : most_words_(std::max<size_t>(1, most_bytes / sizeof(uint64_t))) {}

  /// Empties it, and leaves room for many times these keys, since it cannot grow without them.
  void reset(size_t keys) {
    clear();
    words_.assign(std::clamp<size_t>(keys * kFirstWordsPerKey, 1, most_words_), 0);
  }
  void clear() {
    words_ = Buffer<uint64_t>();
    added_ = 0;
  }
  /// Whether so many more keys would crowd it, and `reset` would help: it can grow, or most keys that it was
  /// given are no longer among the `live` ones.
  bool needs_reset(size_t live, size_t more) const {
    return added_ + more > words_.size() * kMostKeysPerWord &&
           (words_.size() < most_words_ || added_ > 2 * live);
  }
  size_t bytes() const { return words_.size() * sizeof(uint64_t); }

  void add(uint64_t hash) {
    words_[word_of(hash)] |= bits_of(hash);
    ++added_;
  }
  void prefetch(uint64_t hash) const { __builtin_prefetch(&words_[word_of(hash)]); }
  bool may_have(uint64_t hash) const { return (~words_[word_of(hash)] & bits_of(hash)) == 0; }

 private:
  static constexpr size_t kFirstWordsPerKey = 8;
  static constexpr size_t kMostKeysPerWord = 2;

  /// By the first bits, so keys that are added in the order of their groups go through it once.
  size_t word_of(uint64_t hash) const { return static_cast<size_t>(__uint128_t{hash} * words_.size() >> 64); }

  static uint64_t bits_of(uint64_t hash) {
    uint64_t bits = 0;
    for (int shift = 0; shift < 30; shift += 6) bits |= uint64_t{1} << (hash >> shift & 63);
    return bits;
  }

  size_t most_words_;
  size_t added_ = 0;
  Buffer<uint64_t> words_;
};

}  // namespace storm
