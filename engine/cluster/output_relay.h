#pragma once

#include <mutex>

#include "engine/api/coroutine.h"
#include "engine/base/file_descriptor.h"
#include "engine/cluster/delivery.h"
#include "engine/cluster/worker.h"

namespace storm::cluster {

/// Stands for a Storm task's stdout and stderr. Their text goes to `submit --wait`, one delivery at a time,
/// or else to the worker's log.
class OutputRelay {
 public:
  OutputRelay(Worker& worker, bool awaited) : worker_(worker), awaited_(awaited) {}

  /// Any thread may call these two. The descriptor is then readable until `send`.
  void print(std::string_view rows);
  void log(const std::string& line);
  int fd() const { return news_.fd(); }
  void sum_up(Summary summary);

  /// Sends what there is, unless the last delivery has yet to be stored.
  void send();
  void note_stored() { ++stored_; }
  /// Whether the Storm task should print no more for now.
  bool is_full() const;
  /// Pauses until all that has been printed so far has been written where it goes.
  Coroutine until_stored();

 private:
  Worker& worker_;
  bool awaited_;
  Event news_;
  mutable std::mutex mutex_;
  Delivery next_;
  uint64_t sent_ = 0;
  uint64_t stored_ = 0;
};

}  // namespace storm::cluster
