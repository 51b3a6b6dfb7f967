#include "operators/keyed/key_table.h"

#include <xxhash.h>

#include <array>

#include "engine/data/errors.h"

namespace storm {
namespace {

constexpr int kFirstSlotBits = 4;
/// Up to this many slots a table is kept sparse, to spare mispredicted probes. Beyond, the cache matters
/// more.
constexpr size_t kSparseSlots = size_t{1} << 18;
constexpr size_t kMostKeys = size_t{1} << 31;

/// No key has these bits, since as_key makes a whole float an int.
constexpr Value kNoKey = Value::of_float(0);

uint64_t hash_bits(const Value& key) {
  const __uint128_t product =
      static_cast<__uint128_t>(key.low_bits() ^ 0xF3C9A1D7E5B48F6D) * (key.high_bits() ^ 0x9E6C63D0876A9A47);
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0x9E3779B97F4A7C15;
}

uint64_t hash_of(const Value& key) {
  return key.is_view() ? XXH3_64bits(key.as_text().data(), key.as_text().size()) : hash_bits(key);
}

bool same_bits(const Value& left, const Value& right) {
  return ((left.low_bits() ^ right.low_bits()) | (left.high_bits() ^ right.high_bits())) == 0;
}

bool same_key(const Value& left, const Value& right) {
  if (left.high_bits() != right.high_bits()) return false;
  return left.is_view() ? left.as_text() == right.as_text() : left.low_bits() == right.low_bits();
}

}  // namespace

KeyTable::KeyTable() : slots_(size_t{1} << kFirstSlotBits, 0), keys_{kNoKey}, shift_(64 - kFirstSlotBits) {}

void KeyTable::intern(std::span<const Value> keys, uint32_t* ids) {
  constexpr size_t kGroup = 128;
  for (size_t done = 0; done < keys.size(); done += kGroup) {
    const std::span<const Value> group = keys.subspan(done, std::min(kGroup, keys.size() - done));
    if (slots_.size() > kSparseSlots) prefetch(group);
    intern_each(group, ids + done);
  }
}

/// Starts all the cache misses of a group at once: first those of the slots, then those of their keys.
void KeyTable::prefetch(std::span<const Value> keys) const {
  for (const Value& key : keys) __builtin_prefetch(&slots_[hash_bits(key) >> shift_]);
  for (const Value& key : keys) __builtin_prefetch(&keys_[slots_[hash_bits(key) >> shift_]]);
}

void KeyTable::intern_each(std::span<const Value> keys, uint32_t* ids) {
  for (size_t i = 0; i < keys.size(); ++i) {
    // Most keys are short, known and in the first slot tried. This loop calls nothing, and so stays in
    // registers.
    const uint32_t* slots = slots_.data();
    const Value* known = keys_.data();
    for (const int shift = shift_; i < keys.size(); ++i) {
      const uint32_t entry = slots[hash_bits(keys[i]) >> shift];
      if (!same_bits(known[entry], keys[i]) || entry == 0) break;
      ids[i] = entry - 1;
    }
    if (i < keys.size()) ids[i] = intern(keys[i]);
  }
}

uint32_t KeyTable::intern(const Value& key) {
  const Value wanted = key.is_float() ? as_key(key) : key;
  size_t slot = hash_of(wanted) >> shift_;
  for (; slots_[slot] != 0; slot = (slot + 1) & (slots_.size() - 1)) {
    if (same_key(keys_[slots_[slot]], wanted)) return slots_[slot] - 1;
  }
  if (size() == kMostKeys) throw RunError("one task holds 2^31 keys, which is the limit; give it more tasks");
  slots_[slot] = static_cast<uint32_t>(keys_.size());
  keys_.push_back(text_.keep(wanted));
  if (size() * (slots_.size() < kSparseSlots ? 8 : 2) > slots_.size()) grow();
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
    size_t slot = hash_of(keys_[entry]) >> shift_;
    while (slots_[slot] != 0) slot = (slot + 1) & (count - 1);
    slots_[slot] = static_cast<uint32_t>(entry);
  }
}

}  // namespace storm
