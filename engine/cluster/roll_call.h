#pragma once

#include "engine/cluster/process_context.h"
#include "engine/cluster/protocol.h"

namespace storm::cluster {

/// Knows which process runs each Storm task, and has them all join one epoch. A process that takes the place
/// of another has none of its state, so that begins a new epoch.
class RollCall {
 public:
  explicit RollCall(const ProcessContext& process);

  void take(Hello hello);
  void begin_epoch();

  uint64_t epoch() const { return epoch_; }
  bool is_complete() const;
  /// The ids of the components with a process that has not joined, or has been silent for some seconds.
  std::vector<std::string> missing() const;
  /// The latest counts in the epoch, of all tasks.
  Tally tally() const;
  /// See Summary.
  std::vector<size_t> workers() const;

 private:
  struct Heard {
    Hello hello;
    Duration at{};
  };

  void call(const Hello& hello) const;

  const ProcessContext& process_;
  uint64_t epoch_ = 0;
  /// By Storm task.
  std::vector<std::optional<Heard>> heard_;
};

}  // namespace storm::cluster
