#include "engine/base/buffer.h"

#include <sys/mman.h>

#include <new>

namespace storm {
namespace {

/// So that as many elements of any size as fit a page get one.
constexpr size_t kLeastLargeBytes = kHugePageBytes - 4096;

size_t in_whole_pages(size_t bytes) {
  return (bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
}

}  // namespace

void* allocate_block(size_t bytes) {
  if (bytes < kLeastLargeBytes) return ::operator new(bytes);
  const size_t size = in_whole_pages(bytes);
  void* block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) throw std::bad_alloc();
  madvise(block, size, MADV_HUGEPAGE);
  return block;
}

void free_block(void* block, size_t bytes) noexcept {
  if (bytes < kLeastLargeBytes) {
    ::operator delete(block);
  } else {
    munmap(block, in_whole_pages(bytes));
  }
}

}  // namespace storm
