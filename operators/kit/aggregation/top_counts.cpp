#include "operators/kit/aggregation/top_counts.h"

#include <algorithm>
#include <functional>

namespace storm {

bool TopCounts::is_before(const Entry& left, const Entry& right) const {
  return left.count != right.count ? left.count > right.count
                                   : std::is_lt(columns_.order(left.key, right.key));
}

void TopCounts::cut() {
  if (best_.size() <= top_) return;
  std::ranges::nth_element(best_, best_.begin() + static_cast<ptrdiff_t>(top_ - 1),
                           std::bind_front(&TopCounts::is_before, this));
  best_.resize(top_);
  least_ = best_.back().count;
}

void TopCounts::add(std::span<const Value> keys, const Results& counts, std::span<const uint32_t> ids) {
  for (const uint32_t id : ids) {
    const int64_t count = counts.result(id).as_int();
    if (count < least_) continue;
    best_.push_back({count, keys[id]});
    if (best_.size() / 2 > top_) cut();
  }
  cut();
  TextStore kept;
  for (Entry& entry : best_) entry.key = kept.keep(entry.key);
  text_ = std::move(kept);
}

std::span<const TopCounts::Entry> TopCounts::sorted() {
  std::ranges::sort(best_, std::bind_front(&TopCounts::is_before, this));
  return best_;
}

}  // namespace storm
