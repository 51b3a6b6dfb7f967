#include "engine/tuple/text_store.h"

#include <algorithm>

namespace storm {

char* TextStore::allocate(size_t size) {
  constexpr size_t kSmallestBlock = 512;
  constexpr size_t kLargestBlock = size_t{256} << 10;
  if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < size) {
    blocks_.emplace_back().reserve(std::max(size, std::clamp(bytes_, kSmallestBlock, kLargestBlock)));
  }
  Buffer<char>& block = blocks_.back();
  block.resize(block.size() + size);
  bytes_ += size;
  return block.data() + block.size() - size;
}

std::string_view TextStore::copy(std::string_view bytes) {
  char* room = allocate(bytes.size());
  bytes.copy(room, bytes.size());
  return {room, bytes.size()};
}

void TextStore::share(std::shared_ptr<const void> owner, size_t bytes) {
  if (owners_.empty() || owners_.back() != owner) owners_.push_back(std::move(owner));
  bytes_ += bytes;
}

}  // namespace storm
