#include "operators/kit/files/fingerprint.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "engine/base/file_descriptor.h"
#include "operators/kit/files/byte_stream.h"

namespace storm {

Fingerprint Fingerprint::of(uint64_t size, const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const size_t sample = std::min<uint64_t>(size, kSampleBytes);
  std::array<char, kSampleBytes> bytes{};
  uint64_t hash = 0;
  for (const uint64_t offset : {uint64_t{0}, size - sample}) {
    const ssize_t count = pread(file.get(), bytes.data(), sample, static_cast<off_t>(offset));
    hash = XXH64(bytes.data(), static_cast<size_t>(std::max<ssize_t>(count, 0)), hash);
  }
  return {size, hash};
}

void Fingerprint::require_fit(const std::string& path) const {
  if (of(size, path) != *this)
    cannot_read(path, "it was replaced, truncated or removed while the run was under way");
}

void Fingerprint::save(ByteWriter& state) const {
  state.put_count(size);
  state.put_count(hash);
}

Fingerprint Fingerprint::restore(ByteReader& state) {
  return {.size = state.count(), .hash = state.count()};
}

}  // namespace storm
