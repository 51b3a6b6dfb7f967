#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace storm {

constexpr size_t kHugePageBytes = size_t{2} << 20;

/// Large blocks come straight from the kernel, on huge pages where it has them, and go straight back.
void* allocate_block(size_t bytes);
void free_block(void* block, size_t bytes) noexcept;

template <typename T>
struct BlockAllocator {
  using value_type = T;

  BlockAllocator() = default;
  template <typename U>
  explicit BlockAllocator(const BlockAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T))); }
  void deallocate(T* block, size_t count) noexcept { free_block(block, count * sizeof(T)); }
  bool operator==(const BlockAllocator&) const = default;
};

template <typename T>
struct UnsetAllocator : BlockAllocator<T> {
  static_assert(std::is_trivially_copyable_v<T>);
  using BlockAllocator<T>::BlockAllocator;

  void construct(T* /*element*/) noexcept {}
};

/// A vector of plain data whose `resize(n)` leaves the new elements unset.
template <typename T>
using Buffer = std::vector<T, UnsetAllocator<T>>;

}  // namespace storm
