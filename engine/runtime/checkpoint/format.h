#pragma once

#include <functional>

#include "engine/runtime/checkpoint/checkpoint.h"

// The bytes of a checkpoint file, as docs/contributing/storage.md describes them.

namespace storm {

/// How a checkpoint names the file that holds a blob.
struct BlobFile {
  uint64_t number = 0;
  uint64_t size = 0;
  uint64_t checksum = 0;
};

/// A sound file that only a later release can read.
struct LaterFormat : RunError {
  using RunError::RunError;
};

using StoreBlob = std::function<BlobFile(const std::shared_ptr<const Blob>&)>;
using LoadBlob = std::function<std::shared_ptr<const Blob>(const BlobFile&)>;

std::string encode_checkpoint(const Checkpoint& checkpoint, const StoreBlob& store);
/// Throws DamagedBytes or LaterFormat.
Checkpoint decode_checkpoint(std::string_view file, const LoadBlob& load);

/// Makes a whole file of a version number and what follows it.
std::string seal_checkpoint(std::string_view content);

/// Shows `visit` the blob piece by piece, and gives its checksum.
uint64_t scan_blob(const Blob& blob, const std::function<void(std::string_view)>& visit);

}  // namespace storm
