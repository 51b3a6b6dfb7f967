#pragma once

#include <condition_variable>
#include <mutex>

#include "engine/cluster/delivery.h"
#include "engine/cluster/links.h"
#include "engine/cluster/process_context.h"

namespace storm::cluster {

/// Stands for a member's stdout and stderr. Their text goes by the coordinator to `submit --wait`, one
/// delivery at a time, or else to the worker's log.
class OutputRelay {
 public:
  OutputRelay(const ProcessContext& process, Links& links) : process_(process), links_(links) {}

  /// For a thread that may wait: it does while too much is held.
  void print(std::string_view rows);
  /// Any thread may call it.
  void log(const std::string& line);
  /// Nothing waits in `print` from now on.
  void close();

  /// Sends what there is, unless the last delivery has yet to be printed.
  void send_if_free();
  void send();
  void note_printed() { ++printed_; }
  /// Pauses until all that it has been given so far has been written where it goes.
  Coroutine until_printed();

 private:
  const ProcessContext& process_;
  Links& links_;
  std::mutex mutex_;
  std::condition_variable has_room_;
  Delivery next_;
  bool is_closed_ = false;
  uint64_t sent_ = 0;
  uint64_t printed_ = 0;
};

}  // namespace storm::cluster
