#pragma once

#include <optional>
#include <string>

#include "operators/kit/files/byte_stream.h"
#include "operators/kit/files/fingerprint.h"
#include "operators/kit/files/input_files.h"

namespace storm {

/// A file or stdin, as it was when the run began.
struct InputFile {
  FileKey key;
  std::string path;
  /// A pipe or a device has none.
  std::optional<uint64_t> size;
  /// Of all of it, if the run saves state. Such a run reads no further, and leaves what comes later to the
  /// next.
  std::optional<Fingerprint> fingerprint;
};

/// How much of a part has been emitted.
struct ReadPosition {
  /// Of its text: decompressed, and as UTF-8.
  uint64_t bytes = 0;
  uint64_t lines = 0;
  /// The last of those bytes, which tells whether the last line was seen to end.
  char last = '\n';
  bool done = false;
};

/// What one task reads of one file.
struct InputPart {
  InputFile file;
  uint64_t begin = 0;
  /// The last part of a file has none.
  std::optional<uint64_t> end;
  ReadPosition at;

  FilePart stored() const {
    return {file.path, begin, end || !file.fingerprint ? end : file.size, file.size.has_value()};
  }

  /// In version 1 of the checkpoint format.
  void save(ByteWriter& state) const;
  static InputPart restore(ByteReader& state);
};

}  // namespace storm
