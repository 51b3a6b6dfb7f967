#pragma once

#include <algorithm>
#include <cstring>
#include <string_view>

#include "engine/base/buffer.h"

namespace storm {

/// A growing string of bytes with slack behind it. Any part of it is *padded*: it may be read or written
/// in whole words, up to kPadding bytes past its end, which spares a loop or a call for each short piece.
class PaddedBytes {
 public:
  static constexpr size_t kPadding = 48;

  const char* data() const { return bytes_.data(); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data(), size_}; }
  void clear() { size_ = 0; }

  /// Where up to `most` more bytes can be written. They are added by `end_at`.
  char* room(size_t most) {
    if (size_ + most + kPadding > bytes_.size()) [[unlikely]]
      grow(most);
    return bytes_.data() + size_;
  }
  void end_at(const char* end) { size_ = static_cast<size_t>(end - data()); }

  void append(std::string_view bytes) { end_at(std::ranges::copy(bytes, room(bytes.size())).out); }
  void append_padded(std::string_view padded) {
    char* out = room(padded.size());
    if (padded.size() <= kPadding) {
      std::memcpy(out, padded.data(), kPadding);
    } else {
      std::memcpy(out, padded.data(), padded.size());
    }
    size_ += padded.size();
  }

 private:
  [[gnu::noinline]] void grow(size_t most) { bytes_.resize(std::max(size_ + most + kPadding, 2 * size_)); }

  Buffer<char> bytes_;
  size_t size_ = 0;
};

}  // namespace storm
