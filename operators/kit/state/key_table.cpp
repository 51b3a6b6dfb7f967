#include "operators/kit/state/key_table.h"

#include <xxhash.h>

#include <array>

#include "engine/base/errors.h"

namespace storm {
namespace {

constexpr int kFirstSlotBits = 4;
/// Up to this many slots a table is kept sparse, to spare mispredicted probes. Beyond, the cache matters
/// more.
constexpr size_t kSparseSlots = size_t{1} << 18;
constexpr size_t kMostKeys = size_t{1} << 31;

constexpr size_t kGroup = 256;

/// No value has these bits: a bool is 0 or 1.
constexpr auto kNoKey = std::bit_cast<Value>(std::array<uint64_t, 2>{2, Value::of_bool(false).high_bits()});

uint64_t hash_bits(const Value& key) {
  const __uint128_t product =
      static_cast<__uint128_t>(key.low_bits() ^ 0xF3C9A1D7E5B48F6D) * (key.high_bits() ^ 0x9E6C63D0876A9A47);
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0x9E3779B97F4A7C15;
}

uint64_t hash_of(const Value& key) {
  return key.is_view() ? XXH3_64bits(key.bytes().data(), key.bytes().size()) : hash_bits(key);
}

bool same_bits(const Value& left, const Value& right) {
  return ((left.low_bits() ^ right.low_bits()) | (left.high_bits() ^ right.high_bits())) == 0;
}

bool same_key(const Value& left, const Value& right) {
  if (left.high_bits() != right.high_bits()) return false;
  return left.is_view() ? left.bytes() == right.bytes() : left.low_bits() == right.low_bits();
}

}  // namespace

KeyTable::KeyTable() : slots_(size_t{1} << kFirstSlotBits, 0), keys_{kNoKey}, shift_(64 - kFirstSlotBits) {}

void KeyTable::intern(std::span<const Value> keys, uint32_t* ids) {
  for (size_t done = 0; done < keys.size(); done += kGroup) {
    intern_group(keys.subspan(done, std::min(kGroup, keys.size() - done)), ids + done);
  }
}

/// Most keys are short, known and in the first slot tried. Each step of finding them is a pass of its own,
/// so that the cache misses of a group overlap. The other keys are then fetched together too.
void KeyTable::intern_group(std::span<const Value> keys, uint32_t* ids) {
  const uint32_t* slots = slots_.data();
  const Value* known = keys_.data();
  const uint32_t mask = entry_mask();
  const int shift = shift_;
  for (size_t i = 0; i < keys.size(); ++i) {
    ids[i] = static_cast<uint32_t>(hash_bits(keys[i]) >> shift);
    __builtin_prefetch(&slots[ids[i]]);
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    ids[i] = slots[ids[i]] & mask;
    __builtin_prefetch(&known[ids[i]]);
  }
  std::array<uint16_t, kGroup> others;
  size_t count = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (!same_bits(known[ids[i]--], keys[i])) [[unlikely]]
      others[count++] = static_cast<uint16_t>(i);
  }

  std::array<uint64_t, kGroup> hashes;
  for (size_t i = 0; i < count; ++i) {
    hashes[i] = hash_of(keys[others[i]]);
    __builtin_prefetch(&slots[hashes[i] >> shift]);
  }
  for (size_t i = 0; i < count; ++i) {
    __builtin_prefetch(&known[slots[next_candidate(hashes[i] >> shift, hashes[i])] & mask]);
  }
  for (size_t i = 0; i < count; ++i) {
    const Value& key = keys[others[i]];
    ids[others[i]] = key.is_float() || key.is_nested() ? intern(key) : find_or_add(key, hashes[i]);
  }
}

uint32_t KeyTable::intern(const Value& key) {
  std::string room;
  const Value wanted = as_key(key, room);
  return find_or_add(wanted, hash_of(wanted));
}

size_t KeyTable::next_candidate(size_t slot, uint64_t hash) const {
  while (slots_[slot] != 0 && (slots_[slot] & ~entry_mask()) != tag_of(hash))
    slot = (slot + 1) & entry_mask();
  return slot;
}

inline size_t KeyTable::slot_of(const Value& key, uint64_t hash) const {
  size_t slot = next_candidate(hash >> shift_, hash);
  while (slots_[slot] != 0 && !same_key(keys_[slots_[slot] & entry_mask()], key))
    slot = next_candidate((slot + 1) & entry_mask(), hash);
  return slot;
}

uint32_t KeyTable::find(const Value& key) const {
  std::string room;
  const Value wanted = as_key(key, room);
  const uint32_t slot = slots_[slot_of(wanted, hash_of(wanted))];
  return slot == 0 ? kAbsent : (slot & entry_mask()) - 1;
}

uint32_t KeyTable::find_or_add(const Value& key, uint64_t hash) {
  const size_t slot = slot_of(key, hash);
  if (slots_[slot] != 0) return (slots_[slot] & entry_mask()) - 1;
  if (size() == kMostKeys) throw RunError("one task holds 2^31 keys, which is the limit; give it more tasks");
  slots_[slot] = tag_of(hash) | static_cast<uint32_t>(keys_.size());
  keys_.push_back(text_.keep(key));
  if (size() * (slots_.size() < kSparseSlots ? 4 : 2) > slots_.size()) grow();
  return static_cast<uint32_t>(size() - 1);
}

void KeyTable::grow() {
  constexpr size_t kAhead = 16;
  const size_t count = 2 * slots_.size();
  slots_ = Buffer<uint32_t>();
  slots_.assign(count, 0);
  --shift_;
  for (size_t entry = 1; entry < keys_.size(); ++entry) {
    if (entry + kAhead < keys_.size())
      __builtin_prefetch(&slots_[hash_bits(keys_[entry + kAhead]) >> shift_]);
    const uint64_t hash = hash_of(keys_[entry]);
    size_t slot = hash >> shift_;
    while (slots_[slot] != 0) slot = (slot + 1) & entry_mask();
    slots_[slot] = tag_of(hash) | static_cast<uint32_t>(entry);
  }
}

}  // namespace storm
