#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/tuple/bytes.h"
#include "operators/kit/files/follow/disk_file.h"

namespace storm {

/// The first and the last of the bytes that have been seen of a growing file. They tell whether it has been
/// truncated, even if it has grown again since, and whether another file is a copy of it.
class Trail {
 public:
  static constexpr size_t kSampleBytes = 1024;

  enum class Fit : uint8_t {
    /// The file has all those bytes, and maybe more.
    Whole,
    /// It has only the first of them.
    Start,
    None,
  };

  /// Of all that the file has.
  static Trail of(const OpenFile& file);

  uint64_t size() const { return size_; }
  Fit fit(const OpenFile& file) const;
  /// Adds those of the bytes, which the file has at `offset`, that follow right on the ones seen.
  void extend(uint64_t offset, std::string_view bytes);

  void save(ByteWriter& state) const;
  static Trail restore(ByteReader& state);

 private:
  uint64_t size_ = 0;
  std::string head_;
  std::string tail_;
};

}  // namespace storm
