#pragma once

#include <optional>
#include <string>

#include "engine/tuple/bytes.h"

// What storm-run and the Java adapter say to each other over pipes: a header of four numbers, each of four
// bytes with the most significant first, and a body. Frame.java is the other end.

namespace storm::cluster {

enum class FrameKind : uint8_t {
  // From a worker to the process of one of its tasks.
  Start,
  Tuple,
  // To that of the coordinator alone.
  /// The last delivery has been printed.
  Printed,
  /// The answer to a Pull or a Push, with the cause if that has failed.
  Mirrored,
  /// Somebody waits for a Status.
  Question,
  /// The topology has been activated again after a Failure.
  Activated,

  // Back. See Worker for these.
  Emit,
  Rested,
  Log,
  Error,
  Failure,
  Delivery,
  Status,
  Pull,
  Push,

  // Between a command and the JVM that talks to Nimbus for it, which may also answer with a Failure.
  Request,
  Reply,
};

struct Frame {
  FrameKind kind;
  std::string_view body;
};

struct FrameHeader {
  FrameKind kind;
  size_t body_size = 0;
  /// Of an Emit: the Storm task and the stream. Of a Rested, the first is the count of tuples.
  uint32_t number = 0;
  uint32_t stream = 0;

  std::string bytes() const;
};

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
