#include "operators/sorting/record_sorter.h"

#include <algorithm>

namespace storm {

RecordSorter::RecordSorter(std::optional<size_t> limit) {
  if (limit) top_.emplace(*limit);
}

void RecordSorter::add(std::string_view key, std::string_view payload) {
  if (top_) {
    top_->add(key, payload);
  } else {
    append(key, payload);
  }
}

void RecordSorter::append(std::string_view key, std::string_view payload) {
  char* bytes = bytes_.allocate(key.size() + payload.size());
  std::ranges::copy(payload, std::ranges::copy(key, bytes).out);
  uint64_t prefix = 0;
  std::memcpy(&prefix, bytes, std::min(key.size(), sizeof prefix));
  entries_.push_back({__builtin_bswap64(prefix), bytes, static_cast<uint32_t>(key.size()),
                      static_cast<uint32_t>(payload.size())});
}

void RecordSorter::sort() {
  if (top_) {
    for (const auto& [key, payload] : top_->take_sorted()) append(key, payload);
    return;
  }
  std::ranges::sort(entries_, [](const Entry& left, const Entry& right) {
    return left.prefix != right.prefix ? left.prefix < right.prefix : left.key() < right.key();
  });
}

std::optional<RecordSorter::Record> RecordSorter::next() {
  if (taken_ == entries_.size()) return std::nullopt;
  const Entry& entry = entries_[taken_++];
  return Record{entry.key(), {entry.bytes + entry.key_size, entry.payload_size}};
}

}  // namespace storm
