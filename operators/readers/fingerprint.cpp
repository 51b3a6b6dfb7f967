#include "operators/readers/fingerprint.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "engine/data/file_descriptor.h"

namespace storm {

Fingerprint Fingerprint::of(uint64_t size, std::string_view head, std::string_view tail) {
  return {size, XXH64(tail.data(), tail.size(), XXH64(head.data(), head.size(), 0))};
}

Fingerprint Fingerprint::of(uint64_t size, int fd) {
  const size_t sample = std::min<uint64_t>(size, kSampleBytes);
  const auto read_at = [&](uint64_t offset, std::array<char, kSampleBytes>& room) {
    const ssize_t count = pread(fd, room.data(), sample, static_cast<off_t>(offset));
    return std::string_view(room.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)));
  };
  std::array<char, kSampleBytes> head{};
  std::array<char, kSampleBytes> tail{};
  return of(size, read_at(0, head), read_at(size - sample, tail));
}

Fingerprint Fingerprint::of(uint64_t size, const std::string& path) {
  return of(size, FileDescriptor(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)).get());
}

void Fingerprint::save(ByteWriter& state) const {
  state.put_count(size);
  state.put_count(hash);
}

Fingerprint Fingerprint::restore(ByteReader& state) {
  return {.size = state.count(), .hash = state.count()};
}

}  // namespace storm
