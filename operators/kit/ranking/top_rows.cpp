#include "operators/kit/ranking/top_rows.h"

#include <algorithm>

namespace storm {
namespace {

/// Rounded up as an allocator does, so that most rows fit in the place of the one that they beat.
size_t room_for(std::string_view packed) {
  return (2 * sizeof(size_t) + packed.size() + 15) / 16 * 16 - sizeof(size_t);
}

size_t bytes_of(const RankedRow& row) {
  return sizeof row + sizeof(size_t) + room_for(row.packed());
}

bool goes_before(uint64_t prefix, std::string_view packed, const RankedRow& other, RankOrder& order) {
  return prefix != other.prefix() ? prefix < other.prefix()
                                  : std::is_lt(order.compare_rows(packed, other.packed()));
}

bool goes_before(const RankedRow& one, const RankedRow& other, RankOrder& order) {
  return one.prefix() != other.prefix() ? one.prefix() < other.prefix()
                                        : std::is_lt(order.compare_rows(one.packed(), other.packed()));
}

}  // namespace

void RankedRow::assign(uint64_t prefix, std::string_view packed) {
  if (!bytes_ || room_for(packed) != room_for(this->packed()))
    bytes_.reset(static_cast<char*>(::operator new(room_for(packed))));
  prefix_ = prefix;
  const size_t size = packed.size();
  std::ranges::copy(packed, static_cast<char*>(mempcpy(bytes_.get(), &size, sizeof size)));
}

void TopRows::keep(RankedRow row) {
  bytes_ += bytes_of(row);
  rows_.push_back(std::move(row));
}

void TopRows::add(uint64_t prefix, std::string_view packed, RankOrder& order, Limit limit) {
  const auto before = [&](const RankedRow& one, const RankedRow& other) {
    return goes_before(one, other, order);
  };
  const auto ties = [&](uint64_t its_prefix, std::string_view row) {
    return its_prefix == rows_.front().prefix() &&
           std::is_eq(order.compare_ranks(row, rows_.front().packed()));
  };
  if (rows_.size() < limit.top) {
    keep({prefix, packed});
    std::push_heap(rows_.begin(), rows_.end(), before);
    return;
  }
  if (!goes_before(prefix, packed, rows_.front(), order)) {
    if (limit.keeps_ties && ties(prefix, packed)) keep({prefix, packed});
    return;
  }
  if (limit.keeps_ties) keep({rows_.front().prefix(), rows_.front().packed()});
  const auto end = rows_.begin() + static_cast<ptrdiff_t>(limit.top);
  std::pop_heap(rows_.begin(), end, before);
  RankedRow& beaten = *std::prev(end);
  bytes_ -= bytes_of(beaten);
  beaten.assign(prefix, packed);
  bytes_ += bytes_of(beaten);
  std::push_heap(rows_.begin(), end, before);
  for (; rows_.size() > limit.top && !ties(rows_.back().prefix(), rows_.back().packed()); rows_.pop_back())
    bytes_ -= bytes_of(rows_.back());
}

void TopRows::sort_into(std::vector<const RankedRow*>& sorted, RankOrder& order) const {
  sorted.clear();
  for (const RankedRow& row : rows_) sorted.push_back(&row);
  std::ranges::sort(
      sorted, [&](const RankedRow* one, const RankedRow* other) { return goes_before(*one, *other, order); });
}

}  // namespace storm
