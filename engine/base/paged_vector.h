#pragma once

#include <algorithm>
#include <vector>

#include "engine/base/buffer.h"

namespace storm {

/// A vector that may have millions of elements. Past one huge page it grows a page at a time, so it moves no
/// element and has the kernel clear no page twice.
template <typename T>
class PagedVector {
 public:
  size_t size() const { return size_; }
  T& operator[](size_t index) {
    return index < kPage ? first_[index] : rest_[index / kPage - 1][index % kPage];
  }
  const T& operator[](size_t index) const {
    return index < kPage ? first_[index] : rest_[index / kPage - 1][index % kPage];
  }

  void resize(size_t size) {
    if (size > first_.capacity()) first_.reserve(std::min(kPage, std::max(size, 2 * first_.capacity())));
    first_.resize(std::min(size, kPage));
    rest_.resize(size > kPage ? (size - 1) / kPage : 0);
    for (size_t page = std::max<size_t>(std::min(size, size_) / kPage, 1); page <= rest_.size(); ++page) {
      rest_[page - 1].reserve(kPage);
      rest_[page - 1].resize(std::min(kPage, size - page * kPage));
    }
    size_ = size;
  }

 private:
  using Page = std::vector<T, BlockAllocator<T>>;
  static constexpr size_t kPage = kHugePageBytes / sizeof(T);

  Page first_;
  std::vector<Page> rest_;
  size_t size_ = 0;
};

}  // namespace storm
