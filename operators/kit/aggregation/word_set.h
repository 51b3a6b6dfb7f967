#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "engine/base/buffer.h"

namespace storm {

/// A set of numbers other than 0, by open addressing. It takes no memory while it is empty.
class WordSet {
 public:
  void insert(uint64_t word) {
    if (2 * (size_ + 1) > slots_.size()) grow();
    uint64_t& slot = slot_of(word);
    size_ += slot == 0 ? 1 : 0;
    slot = word;
  }
  /// GCC drops a call that only prefetches.
  [[gnu::always_inline]] void prefetch(uint64_t word) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[home_of(word)]);
  }

  size_t size() const { return size_; }
  /// The words, and zeros between them.
  std::span<const uint64_t> slots() const { return slots_; }

 private:
  /// By the low bits of a hash. The high ones would crowd a small set that is given a large one's words in
  /// turn.
  size_t home_of(uint64_t word) const {
    const __uint128_t product = __uint128_t{word} * 0x9E37'79B9'7F4A'7C15;
    const uint64_t mixed =
        (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0xF3C9'A1D7'E5B4'8F6D;
    return mixed >> 32 & (slots_.size() - 1);
  }

  uint64_t& slot_of(uint64_t word) {
    size_t slot = home_of(word);
    while (slots_[slot] != word && slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
    return slots_[slot];
  }

  void grow() {
    constexpr size_t kFewestSlots = 4;
    constexpr size_t kFewSlots = 256;
    Buffer<uint64_t> old = std::exchange(slots_, {});
    slots_.resize(std::max(kFewestSlots, (old.size() < kFewSlots ? 4 : 2) * old.size()));
    std::ranges::fill(slots_, 0);
    // Whether a slot is taken is a toss-up, so the words are first moved together without a branch.
    size_t count = 0;
    for (const uint64_t word : old) {
      old[count] = word;
      count += word != 0 ? 1 : 0;
    }
    for (const uint64_t word : std::span(old).first(count)) slot_of(word) = word;
  }

  Buffer<uint64_t> slots_;
  size_t size_ = 0;
};

}  // namespace storm
