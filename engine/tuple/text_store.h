#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "engine/base/buffer.h"
#include "engine/tuple/value.h"

namespace storm {

/// Keeps the bytes of long text alive and in place: copies of its own, and a share in other owners.
class TextStore {
 public:
  /// A value that is valid as long as this store is.
  Value keep(const Value& value) {
    return value.is_view() ? value.moved_to(copy(value.bytes()).begin()) : value;
  }
  Value keep(std::string_view text) { return keep(Value::of_text(text)); }

  /// Room for `size` bytes that never moves.
  char* allocate(size_t size);
  std::string_view copy(std::string_view bytes);

  /// Keeps `owner` alive too. `bytes` is how much of it to count as this store's.
  void share(std::shared_ptr<const void> owner, size_t bytes);

  size_t bytes() const { return bytes_; }

 private:
  std::vector<Buffer<char>> blocks_;
  std::vector<std::shared_ptr<const void>> owners_;
  size_t bytes_ = 0;
};

}  // namespace storm
