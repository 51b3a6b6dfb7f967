#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "engine/api/context.h"

namespace storm {

/// Bytes as they come, without ever waiting for them. Failures are RunErrors that name the input.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  /// The number of bytes put into `room`, which is 0 only at the end. Nothing if there are none yet.
  virtual std::optional<size_t> read(std::span<char> room) = 0;
  /// Readable when it is worth trying again.
  virtual int fd() const = 0;
  /// Passes over bytes that have been read from `fd` by their place. Only for the text of a regular file as
  /// it is stored.
  virtual void skip(uint64_t /*bytes*/) { throw std::logic_error("this stream cannot skip"); }
};

/// A file, a stretch of one, or stdin.
struct FilePart {
  std::string path;
  uint64_t begin = 0;
  /// Absent if it goes on to the end of the file.
  std::optional<uint64_t> end;
  /// Its size counts in the ReadProgress.
  bool sized = false;

  bool is_stdin() const { return path == InputPath::kStdin; }
  std::string name() const { return is_stdin() ? "stdin" : path; }
};

/// The part's bytes as they are stored.
std::unique_ptr<ByteStream> open_file(const FilePart& part, ReadProgress* progress);

/// A stream that waits until it can fill all the room, so that its pieces do not depend on a writer's timing.
std::unique_ptr<ByteStream> in_full_blocks(std::unique_ptr<ByteStream> stream);

/// Shows `visit` a stretch of a regular file, block by block, for as long as it gives true.
void scan_file(const FilePart& part, const std::function<bool(std::string_view)>& visit);

[[noreturn]] void cannot_read(const std::string& name, const std::string& reason);

}  // namespace storm
