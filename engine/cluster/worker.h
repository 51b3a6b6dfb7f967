#pragma once

#include <string>
#include <utility>
#include <vector>

#include "engine/cluster/frames.h"

namespace storm::cluster {

/// What a worker first tells the process of one of its tasks.
struct Start {
  size_t storm_task = 0;
  /// `submit --wait` collects the deliveries.
  bool awaited = false;
  /// Tells this submission from all others under its name.
  uint64_t submission = 0;
  /// The worker's name, and all its Storm tasks.
  std::string worker;
  std::vector<size_t> neighbours;
  /// An empty folder, which goes with the worker.
  std::string scratch;

  static Start read(std::string_view json);
};

/// The Storm worker that has started this process. It does what it is told, in order, by `flush` at the
/// latest.
class Worker {
 public:
  Worker(int fd, size_t storm_task) : fd_(fd), storm_task_(storm_task) {}

  int fd() const { return fd_; }

  /// Sends a tuple of these two parts, which Storm may lose. See TaskMap::streams.
  void emit(size_t storm_task, size_t stream, std::string_view head, std::string_view rest = {});
  /// Those that were for this very Storm task.
  std::vector<std::string> take_own_tuples() { return std::exchange(own_tuples_, {}); }
  bool has_own_tuples() const { return !own_tuples_.empty(); }
  /// There is nothing to do for now about so many tuples. Storm counts a bolt as busy until then.
  void rest(uint32_t tuples) { frames_ += FrameHeader{FrameKind::Rested, 0, tuples}.bytes(); }

  void log(std::string_view text) { send(FrameKind::Log, text); }
  /// For Storm's list of the component's errors.
  void report_error(std::string_view text) { send(FrameKind::Error, text); }
  /// The same, and tells `submit --wait` and deactivates the topology.
  void fail_run(std::string_view cause) { send(FrameKind::Failure, cause); }

  // For the coordinator.
  void deliver(std::string_view delivery) { send(FrameKind::Delivery, delivery); }
  void answer(std::string_view status) { send(FrameKind::Status, status); }
  /// Fills a folder from the copy in Storm's blob store, or brings that up to date.
  void pull(std::string_view folder) { send(FrameKind::Pull, folder); }
  void push(std::string_view folder) { send(FrameKind::Push, folder); }

  /// False if the worker has gone.
  bool flush();

 private:
  void send(FrameKind kind, std::string_view body);

  int fd_;
  size_t storm_task_;
  std::string frames_;
  std::vector<std::string> own_tuples_;
  bool is_gone_ = false;
};

}  // namespace storm::cluster
