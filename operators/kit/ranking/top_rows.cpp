#include "operators/kit/ranking/top_rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/base/collect.h"

namespace storm {
namespace {

using Sizes = std::array<uint32_t, 2>;

Sizes sizes_of(std::string_view entry) {
  Sizes sizes{};
  std::memcpy(&sizes, entry.end() - sizeof sizes, sizeof sizes);
  return sizes;
}

std::string_view rank_of(std::string_view entry) {
  return entry.substr(0, sizes_of(entry)[0]);
}

std::string_view row_of(std::string_view entry) {
  const size_t size = sizes_of(entry)[1];
  return entry.substr(entry.size() - sizeof(Sizes) - size, size);
}

size_t bytes_of(const std::string& entry) {
  constexpr size_t kAllocatorBytes = 32;
  return sizeof(std::string) + entry.size() + kAllocatorBytes;
}

}  // namespace

void TopRows::keep(std::string entry) {
  bytes_ += bytes_of(entry);
  entries_.push_back(std::move(entry));
}

void TopRows::add(std::string_view rank, std::string_view rest, std::string_view row, Limit limit) {
  const auto sizes = std::bit_cast<std::array<char, sizeof(Sizes)>>(
      Sizes{static_cast<uint32_t>(rank.size()), static_cast<uint32_t>(row.size())});
  std::string entry;
  entry.reserve(rank.size() + rest.size() + row.size() + sizes.size());
  entry.append(rank).append(rest).append(row).append(sizes.data(), sizes.size());
  if (entries_.size() < limit.top) {
    keep(std::move(entry));
    std::ranges::push_heap(entries_);
    return;
  }
  if (entry < entries_.front()) {
    const auto end = entries_.begin() + static_cast<ptrdiff_t>(limit.top);
    std::pop_heap(entries_.begin(), end);
    bytes_ += entry.size() - std::prev(end)->size();
    std::swap(*std::prev(end), entry);
    std::push_heap(entries_.begin(), end);
  }
  if (!limit.keeps_ties) return;
  const auto ties = [&](const std::string& other) { return rank_of(other) == rank_of(entries_.front()); };
  for (; entries_.size() > limit.top && !ties(entries_.back()); entries_.pop_back())
    bytes_ -= bytes_of(entries_.back());
  if (ties(entry)) keep(std::move(entry));
}

std::vector<std::string_view> TopRows::rows() const {
  return collect(entries_, row_of);
}

std::vector<std::string_view> TopRows::sorted_rows() const {
  std::vector<std::string_view> sorted(entries_.begin(), entries_.end());
  std::ranges::sort(sorted);
  std::ranges::transform(sorted, sorted.begin(), row_of);
  return sorted;
}

}  // namespace storm
