#pragma once

#include <cstdint>
#include <optional>

#include "operators/kit/files/follow/disk_file.h"

namespace storm {

/// The text of a compressed file, in a temporary one that counts as deleted but has the other's path. It may
/// stop once it has `enough` bytes. Nothing if it cannot be read that far, as while it is being written.
std::optional<OpenFile> unpack(const DiskFile& compressed, uint64_t enough = UINT64_MAX);

}  // namespace storm
