#pragma once

#include <map>
#include <unordered_map>

#include "engine/cluster/credit.h"
#include "engine/cluster/payload.h"
#include "engine/cluster/probes.h"
#include "engine/cluster/task_map.h"
#include "engine/cluster/trees.h"
#include "engine/cluster/worker.h"

namespace storm::cluster {

/// A Storm task's ends of the channels to other Storm tasks.
class Outgoing {
 public:
  Outgoing(Environment& environment, const TaskMap& task_map, size_t storm_task, Worker& worker,
           Trees& trees);

  void send(TaskAddress sender, const Envelope& envelope);
  /// Says again on every channel how far it is, which brings credit in reply.
  void repeat();
  size_t channels() const { return channels_.size(); }

  /// Whether the Storm task must wait for credit.
  bool is_full() const { return full_channels_ > 0 || pending_weight_ >= kSpoutWindow; }
  void take_credit(const Heading& credit);
  /// For a bolt: pauses until its receivers have processed all that it has sent so far.
  Coroutine until_credited();

  /// For a spout.
  Probes& probes() { return probes_; }
  void take_outcome(uint64_t message, bool failed);

 private:
  struct Sent {
    Stamp stamp;
    uint64_t credited = 0;
    /// The body of the latest marker.
    std::string marker;
  };

  /// A spout's message that Storm has not acked or failed.
  struct Pending {
    size_t weight = 0;
    std::vector<Origin> trees;
  };

  void send(const Channel& channel, const Message& message);
  void emit(const Channel& channel, const Worker::Ties& ties, std::string_view payload);
  uint64_t send_probe(size_t storm_task, std::string_view payload);
  bool is_full(const Channel& channel, const Sent& sent) const;

  Environment& environment_;
  const TaskMap& task_map_;
  const Component& component_;
  Worker& worker_;
  Trees& trees_;
  bool feeds_child_;
  bool races_windows_;
  Probes probes_;
  std::map<Channel, Sent> channels_;
  size_t full_channels_ = 0;

  std::unordered_map<uint64_t, Pending> pending_;
  size_t pending_weight_ = 0;
  uint64_t last_message_ = 0;
};

}  // namespace storm::cluster
