#include "operators/kit/ranking/top_rows.h"

#include <algorithm>

namespace storm {
namespace {

bool goes_before(uint64_t prefix, std::string_view packed, const RankedRow& other, RankOrder& order) {
  return prefix != other.prefix() ? prefix < other.prefix()
                                  : std::is_lt(order.compare_rows(packed, other.packed()));
}

bool goes_before(const RankedRow& one, const RankedRow& other, RankOrder& order) {
  return one.prefix() != other.prefix() ? one.prefix() < other.prefix()
                                        : std::is_lt(order.compare_rows(one.packed(), other.packed()));
}

}  // namespace

void TopRows::keep(RankedRow row) {
  bytes_ += row.extra_bytes();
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
  bytes_ -= beaten.extra_bytes();
  beaten.assign(prefix, packed);
  bytes_ += beaten.extra_bytes();
  std::push_heap(rows_.begin(), end, before);
  for (; rows_.size() > limit.top && !ties(rows_.back().prefix(), rows_.back().packed()); rows_.pop_back())
    bytes_ -= rows_.back().extra_bytes();
}

void TopRows::sort_into(std::vector<const RankedRow*>& sorted, RankOrder& order) const {
  sorted.clear();
  for (const RankedRow& row : rows_) sorted.push_back(&row);
  std::ranges::sort(
      sorted, [&](const RankedRow* one, const RankedRow* other) { return goes_before(*one, *other, order); });
}

}  // namespace storm
