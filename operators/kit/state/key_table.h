#pragma once

#include <cstdint>
#include <span>

#include "engine/base/buffer.h"
#include "engine/tuple/text_store.h"

namespace storm {

/// Numbers distinct keys 0, 1, … in the order in which they are first seen, so that their state can live
/// in plain arrays. Frequent keys are seen early, and so lie close together in memory.
class KeyTable {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  KeyTable();

  /// Writes each key's number to `ids`, adding the keys that are new. Keys are equal as by as_key.
  void intern(std::span<const Value> keys, uint32_t* ids);
  uint32_t intern(const Value& key);
  /// The number of a key, or kAbsent.
  uint32_t find(const Value& key) const;

  size_t size() const { return keys_.size() - 1; }
  /// By number. They move when a key is added.
  std::span<const Value> keys() const { return std::span(keys_).subspan(1); }
  size_t bytes() const {
    return slots_.size() * sizeof(uint32_t) + keys_.size() * sizeof(Value) + text_.bytes();
  }

 private:
  void intern_group(std::span<const Value> keys, uint32_t* ids);
  /// The first slot from `slot` on that is empty or has this hash's tag.
  size_t next_candidate(size_t slot, uint64_t hash) const;
  /// The slot that has the key, or the empty one where it belongs.
  size_t slot_of(const Value& key, uint64_t hash) const;
  uint32_t find_or_add(const Value& key, uint64_t hash);
  uint32_t entry_mask() const { return static_cast<uint32_t>(slots_.size() - 1); }
  uint32_t tag_of(uint64_t hash) const { return static_cast<uint32_t>(hash) & ~entry_mask(); }
  void grow();

  /// Open addressing. A slot holds a position in `keys_`, whose first entry stands for an empty slot,
  /// and in its spare high bits a tag from the hash, which saves a look at most other keys.
  Buffer<uint32_t> slots_;
  Buffer<Value> keys_;
  /// A hash shifted right by this is a slot.
  int shift_;
  TextStore text_;
};

}  // namespace storm
