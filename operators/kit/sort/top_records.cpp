#include "operators/kit/sort/top_records.h"

#include <algorithm>

namespace storm {

void TopRecords::add(std::string_view key, std::string_view payload) {
  if (!admits(key)) return;
  if (heap_.size() < limit_) {
    heap_.emplace_back();
  } else {
    std::ranges::pop_heap(heap_);
  }
  heap_.back().first = key;
  heap_.back().second = payload;
  std::ranges::push_heap(heap_);
}

std::vector<TopRecords::Record> TopRecords::take_sorted() {
  std::ranges::sort_heap(heap_);
  return std::exchange(heap_, {});
}

}  // namespace storm
