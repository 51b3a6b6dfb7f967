#pragma once

#include <array>
#include <cstdint>

#include "operators/kit/sort/padded_bytes.h"

namespace storm {

/// A view of a key and a payload that lie in PaddedBytes behind their sizes, which take a byte each if
/// they can. Records are laid out the same in memory, on disk and in checkpoints, which later releases read.
class Record {
 public:
  static constexpr size_t kPrefixBytes = sizeof(uint64_t);

  Record() = default;
  /// The one that begins here.
  explicit Record(const char* start)
      : start_(start),
        key_(start + kShortHeader),
        key_size_(static_cast<uint8_t>(start[0])),
        payload_size_(static_cast<uint8_t>(start[1])) {
    if (key_size_ != kLongMark) [[likely]] {
      return;
    }
    Sizes sizes{};
    std::memcpy(&sizes, start + 1, sizeof sizes);
    key_ = start + kLongHeader;
    key_size_ = sizes[0];
    payload_size_ = sizes[1];
  }

  /// Whether some padded bytes, which may be nonsense, begin with all of a record.
  static bool is_whole(std::string_view padded) {
    if (padded.empty()) return false;
    const Record record(&padded.front());
    const auto header = static_cast<size_t>(record.key_ - record.start_);
    return header <= padded.size() && record.key_size_ <= padded.size() - header &&
           record.payload_size_ <= padded.size() - header - record.key_size_;
  }

  /// Appends one. `write` is given room for `most` bytes, writes the key and then the payload there, and
  /// returns their end.
  template <typename Write>
  static void append(PaddedBytes& out, size_t key_size, size_t most, Write write) {
    char* start = out.room(kLongHeader + most);
    const char* end = write(start + kShortHeader);
    const auto size = static_cast<size_t>(end - start) - kShortHeader;
    if (size < kLongMark) [[likely]] {
      start[0] = static_cast<char>(key_size);
      start[1] = static_cast<char>(size - key_size);
      out.end_at(end);
      return;
    }
    const Sizes sizes = {key_size, size - key_size};
    std::memmove(start + kLongHeader, start + kShortHeader, size);
    start[0] = static_cast<char>(kLongMark);
    std::memcpy(start + 1, &sizes, sizeof sizes);
    out.end_at(start + kLongHeader + size);
  }

  static void append(PaddedBytes& out, std::string_view key, std::string_view payload) {
    append(out, key.size(), key.size() + payload.size(),
           [&](char* room) { return std::ranges::copy(payload, std::ranges::copy(key, room).out).out; });
  }

  std::string_view key() const { return {key_, key_size_}; }
  std::string_view payload() const { return {key_ + key_size_, payload_size_}; }
  const char* end() const { return key_ + key_size_ + payload_size_; }
  /// All of it, sizes included.
  std::string_view bytes() const { return {start_, end()}; }

  /// Eight bytes of the key, zeros behind its end, as a number that compares as they do.
  uint64_t prefix(size_t from = 0) const {
    if (from >= key_size_) return 0;
    uint64_t word = 0;
    std::memcpy(&word, key_ + from, sizeof word);
    const size_t missing = kPrefixBytes - std::min(key_size_ - from, kPrefixBytes);
    return __builtin_bswap64(word) & UINT64_MAX << missing * 8;
  }

 private:
  using Sizes = std::array<uint64_t, 2>;

  static constexpr size_t kLongMark = 0xFF;
  static constexpr size_t kShortHeader = 2;
  static constexpr size_t kLongHeader = 1 + sizeof(Sizes);

  const char* start_ = nullptr;
  const char* key_ = nullptr;
  size_t key_size_ = 0;
  size_t payload_size_ = 0;
};

}  // namespace storm
