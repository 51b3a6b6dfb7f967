#pragma once

#include "engine/runtime/progress/message.h"
#include "engine/runtime/schedule/conductor.h"

namespace storm {

/// What the senders of a bolt's task may have under way to it.
struct Allowance {
  /// Of all senders together.
  size_t tuples = 0;
  /// How much longer the topology takes to drain for each tuple that the bolt is sent.
  double drain_seconds = 0;
};

/// Leads from a Dataflow that has only some of a run's tasks to the others. It loses nothing, and keeps the
/// order of each channel.
class Network {
 public:
  virtual ~Network() = default;

  virtual bool is_here(TaskAddress address) const = 0;
  /// For Dataflow::take_message at the other end.
  virtual void send(Envelope envelope) = 0;
  /// For Dataflow::take_credit at the sender of this message, which `wants_credit` and has left the queue.
  virtual void give_credit(TaskAddress receiver, const Message& message, Allowance allowance) = 0;
  /// For the run's Conductor.
  virtual void report(TaskAddress address, const Standing& standing) = 0;
};

}  // namespace storm
