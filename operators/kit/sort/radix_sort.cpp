#include "operators/kit/sort/radix_sort.h"

#include <bit>
#include <numeric>

namespace storm {
namespace {

using Entry = RadixSort::Entry;

constexpr int kDigitBits = 12;
/// Fewer entries than this are compared: clearing and summing the counts would take longer.
constexpr size_t kFewEntries = 256;
/// How far into the keys prefixes are tried, which bounds the recursion.
constexpr size_t kDeepest = 128;

/// One stable pass by the digit that `mask` leaves at `shift`.
void distribute(std::span<const Entry> from, Entry* to, int shift, uint64_t mask) {
  std::array<uint32_t, size_t{1} << kDigitBits> places{};
  for (const Entry& entry : from) ++places[entry.prefix >> shift & mask];
  std::exclusive_scan(places.begin(), places.begin() + mask + 1, places.begin(), 0U);
  for (const Entry& entry : from) to[places[entry.prefix >> shift & mask]++] = entry;
}

bool by_prefix(const Entry& left, const Entry& right) {
  return left.prefix != right.prefix ? left.prefix < right.prefix : left.record < right.record;
}

bool by_key(const Entry& left, const Entry& right) {
  const auto order = Record(left.record).key() <=> Record(right.record).key();
  return std::is_neq(order) ? std::is_lt(order) : left.record < right.record;
}

}  // namespace

bool RadixSort::sort(const PaddedBytes& records, size_t count, RecordList& sorted) {
  entries_.resize(count);
  scratch_.resize(count);
  size_t longest = 0;
  const char* start = records.data();
  for (Entry& entry : entries_) {
    const Record record(start);
    entry = {record.prefix(), start};
    longest = std::max(longest, record.key().size());
    start = record.end();
  }
  sort_by_prefix(entries_);
  if (longest > Record::kPrefixBytes) settle_ties(entries_, Record::kPrefixBytes);

  constexpr size_t kAhead = 16;
  for (size_t i = 0; i < count; ++i) {
    const char* later = entries_[std::min(i + kAhead, count - 1)].record;
    __builtin_prefetch(later);
    __builtin_prefetch(later + PaddedBytes::kPadding - 1);
    sorted.add(Record(entries_[i].record));
  }
  return longest > Record::kPrefixBytes;
}

/// From the least digit up, and only over the bits in which the prefixes differ.
void RadixSort::sort_by_prefix(std::span<Entry> entries) {
  if (entries.size() < kFewEntries) {
    std::ranges::sort(entries, by_prefix);
    return;
  }
  uint64_t varying = 0;
  for (const Entry& entry : entries) varying |= entry.prefix ^ entries.front().prefix;
  Entry* from = entries.data();
  Entry* to = scratch_.data();
  while (varying != 0) {
    constexpr uint64_t kDigitMask = (uint64_t{1} << kDigitBits) - 1;
    const int shift = std::countr_zero(varying);
    distribute({from, entries.size()}, to, shift, varying >> shift & kDigitMask);
    varying &= ~(kDigitMask << shift);
    std::swap(from, to);
  }
  if (from != entries.data()) std::copy_n(from, entries.size(), entries.data());
}

/// Orders each stretch of equal prefixes by the bytes from `depth` on.
void RadixSort::settle_ties(std::span<Entry> entries, size_t depth) {
  while (!entries.empty()) {
    size_t size = 1;
    while (size < entries.size() && entries[size].prefix == entries.front().prefix) ++size;
    const std::span<Entry> ties = entries.first(size);
    entries = entries.subspan(size);
    if (size == 1) continue;
    if (depth >= kDeepest) {
      std::ranges::sort(ties, by_key);
      continue;
    }
    size_t longest = 0;
    for (Entry& entry : ties) {
      const Record record(entry.record);
      entry.prefix = record.prefix(depth);
      longest = std::max(longest, record.key().size());
    }
    sort_by_prefix(ties);
    if (longest > depth + Record::kPrefixBytes) settle_ties(ties, depth + Record::kPrefixBytes);
  }
}

}  // namespace storm
