#pragma once

#include <map>

#include "engine/cluster/payload.h"
#include "engine/cluster/task_map.h"
#include "engine/cluster/worker.h"
#include "engine/runtime/progress/message.h"
#include "engine/runtime/task/environment.h"

namespace storm::cluster {

/// What is due to Storm and to the sender once a message has been processed.
struct Receipt {
  uint64_t tuple = 0;
  Heading heading;
  bool credit_wanted = false;
};

/// A Storm task's ends of the channels from other Storm tasks. Storm may drop or repeat a tuple, and start
/// its sender or its receiver again; the task sees only what is new.
class Incoming {
 public:
  Incoming(Environment& environment, const TaskMap& task_map, const Component& receiver, Worker& worker);

  struct Arrival {
    Receipt receipt;
    /// It has neither rows nor a marker if there was nothing new.
    Message message;
  };

  /// Takes a payload after its kind. Nothing if a later one has overtaken it, so that it counts as lost.
  /// Throws a RunError if rows have been lost for good.
  std::optional<Arrival> take(uint64_t tuple, PayloadKind kind, ByteReader& in);
  void give_credit(const Receipt& receipt);

 private:
  struct Heard {
    Stamp stamp;
    uint64_t credited = 0;
    /// When the last marker was sent, which tells it from a repeat.
    std::optional<Instant> marked;
    bool exhausted = false;
    bool ended = false;
  };

  void read_marker(ByteReader& in, Heard& heard, Message& message) const;
  [[noreturn]] void lost(const Channel& channel) const;

  Environment& environment_;
  const TaskMap& task_map_;
  const Component& receiver_;
  Worker& worker_;
  std::map<Channel, Heard> channels_;
};

}  // namespace storm::cluster
