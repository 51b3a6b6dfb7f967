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

constexpr auto kByPrefix = [](const Entry& left, const Entry& right) {
  return left.prefix != right.prefix ? left.prefix < right.prefix : left.place < right.place;
};

struct RecordKeys {
  static std::string_view key(const Entry& entry) { return Record(entry.place).key(); }
  static uint64_t prefix(const Entry& entry, size_t from) { return Record(entry.place).prefix(from); }
};

struct TextKeys {
  static const Value* value(const Entry& entry) { return reinterpret_cast<const Value*>(entry.place); }
  static std::string_view key(const Entry& entry) { return value(entry)->as_text(); }
  static uint64_t prefix(const Entry& entry, size_t from) {
    const std::string_view text = key(entry);
    uint64_t word = 0;
    if (from + sizeof word <= text.size()) {
      std::memcpy(&word, &text[from], sizeof word);
    } else if (from < text.size()) {
      std::memcpy(&word, &text[from], text.size() - from);
    }
    return __builtin_bswap64(word);
  }
};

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
  if (longest > Record::kPrefixBytes) settle_ties<RecordKeys>(entries_, Record::kPrefixBytes);

  constexpr size_t kAhead = 16;
  for (size_t i = 0; i < count; ++i) {
    const char* later = entries_[std::min(i + kAhead, count - 1)].place;
    __builtin_prefetch(later);
    __builtin_prefetch(later + PaddedBytes::kPadding - 1);
    sorted.add(Record(entries_[i].place));
  }
  return longest > Record::kPrefixBytes;
}

Buffer<uint32_t> RadixSort::order_of(std::span<const Value> texts) {
  entries_.resize(texts.size());
  scratch_.resize(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    entries_[i].place = reinterpret_cast<const char*>(&texts[i]);
    entries_[i].prefix = TextKeys::prefix(entries_[i], 0);
  }
  sort_by_prefix(entries_);
  settle_ties<TextKeys>(entries_, Record::kPrefixBytes);
  Buffer<uint32_t> order;
  order.resize(texts.size());
  for (size_t i = 0; i < texts.size(); ++i)
    order[i] = static_cast<uint32_t>(TextKeys::value(entries_[i]) - texts.data());
  return order;
}

/// From the least digit up, and only over the bits in which the prefixes differ.
void RadixSort::sort_by_prefix(std::span<Entry> entries) {
  if (entries.size() < kFewEntries) {
    if (!std::ranges::is_sorted(entries, kByPrefix)) std::ranges::sort(entries, kByPrefix);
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
template <typename Keys>
void RadixSort::settle_ties(std::span<Entry> entries, size_t depth) {
  while (!entries.empty()) {
    size_t size = 1;
    while (size < entries.size() && entries[size].prefix == entries.front().prefix) ++size;
    const std::span<Entry> ties = entries.first(size);
    entries = entries.subspan(size);
    if (size == 1) continue;
    if (depth >= kDeepest) {
      std::ranges::sort(ties, [](const Entry& left, const Entry& right) {
        const auto order = Keys::key(left) <=> Keys::key(right);
        return std::is_neq(order) ? std::is_lt(order) : left.place < right.place;
      });
      continue;
    }
    size_t longest = 0;
    for (Entry& entry : ties) {
      entry.prefix = Keys::prefix(entry, depth);
      longest = std::max(longest, Keys::key(entry).size());
    }
    sort_by_prefix(ties);
    if (longest > depth + Record::kPrefixBytes) settle_ties<Keys>(ties, depth + Record::kPrefixBytes);
  }
}

}  // namespace storm
