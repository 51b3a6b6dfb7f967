#pragma once

#include <optional>
#include <string>

#include "engine/tuple/bytes.h"

// What storm-run and the Java adapter say to each other over pipes: four bytes of length, most significant
// first, one of kind, and a body as ByteWriter makes it. Frame.java is the other end.

namespace storm::cluster {

enum class FrameKind : uint8_t {
  // From a worker to the process of one of its tasks.
  Start,
  Tuple,
  Acked,
  Failed,
  Stored,
  // Back. The last three, and `Stored`, also go from the submitting JVM to `submit`.
  Emit,
  Ack,
  Fail,
  Rested,
  Delivery,
  Log,
  Failure,
};

struct Frame {
  FrameKind kind;
  std::string_view body;
};

void append_frame(std::string& out, FrameKind kind, std::string_view body);

class FrameReader {
 public:
  explicit FrameReader(int fd) : fd_(fd) {}

  /// Reads once. False at the end of the input.
  bool fill();
  /// The next whole frame, which is valid until `fill`.
  std::optional<Frame> next();

 private:
  int fd_;
  std::string buffer_;
  /// The bytes that have been read and not given.
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace storm::cluster
