#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/cluster/frames.h"

namespace storm::cluster {

/// What a worker first tells the process of one of its tasks.
struct Start {
  size_t storm_task = 0;
  /// The Storm task has run before, and lost all that it had in memory.
  bool restarted = false;
  /// `submit --wait` collects the deliveries.
  bool awaited = false;
  /// The time of day of the submission, since 1970.
  Duration submitted{};
  /// The worker's name, and all its Storm tasks.
  std::string worker;
  std::vector<size_t> neighbours;

  static Start read(std::string_view body);
};

/// The Storm worker that has started this process. It does what it is told, in order, after `flush`.
class Worker {
 public:
  explicit Worker(int fd) : fd_(fd) {}

  struct Ties {
    /// Of a spout's tuple: the number by which it is acked, or 0.
    uint64_t message = 0;
    /// Of a bolt's: tuples that the bolt has been given and not yet acked.
    std::span<const uint64_t> anchors;
  };

  void emit(size_t storm_task, std::string_view stream, const Ties& ties, std::string_view payload);
  void ack(uint64_t tuple) { send_number(FrameKind::Ack, tuple); }
  void fail(uint64_t tuple) { send_number(FrameKind::Fail, tuple); }
  /// There is nothing to do for now about the tuples up to this one. Storm counts a bolt as busy until then.
  void rest(uint64_t tuple) { send_number(FrameKind::Rested, tuple); }
  /// Passes the bytes to `submit --wait`, and answers with `Stored` once that has printed them.
  void store(std::string_view delivery) { append_frame(frames_, FrameKind::Delivery, delivery); }
  void log(std::string_view text) { append_frame(frames_, FrameKind::Log, text); }
  void fail_run(std::string_view cause) { append_frame(frames_, FrameKind::Failure, cause); }

  /// False if the worker has gone.
  bool flush();

 private:
  void send_number(FrameKind kind, uint64_t number);

  int fd_;
  std::string frames_;
};

}  // namespace storm::cluster
