#include "operators/kit/files/follow/unpacked.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>

#include "engine/base/errors.h"
#include "engine/base/scratch_folder.h"
#include "operators/kit/files/converters.h"

namespace storm {

std::optional<OpenFile> unpack(const DiskFile& compressed, uint64_t enough) {
  const std::string folder = temporary_folder();
  OpenFile text{compressed, FileDescriptor(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600))};
  bool written = static_cast<bool>(text.descriptor);
  try {
    const std::unique_ptr<ByteStream> stream =
        decompress(open_file({compressed.path}, nullptr), compressed.path);
    std::array<char, 16 * kKiB> block{};
    for (uint64_t size = 0, count = 1; written && count > 0 && size < enough; size += count) {
      count = stream->read(block).value_or(0);
      written = write_all(text.descriptor.get(), {block.data(), count});
    }
  } catch (const RunError&) {
    return std::nullopt;
  }
  if (!written)
    throw RunError(fmt::format("cannot unpack {} in {}: {}", compressed.path, folder, system_message()));
  text.refresh();
  return text;
}

}  // namespace storm
