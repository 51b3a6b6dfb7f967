#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "engine/runtime/task/task_tracker.h"

namespace storm::cluster {

/// Carries tracking from one process's Acker to the next. A message to a peer keeps its holds until the peer
/// says that the trees have ended there, which they do only once its own peers have said so.
class RemoteTrees {
 public:
  /// Of one record, in all that a peer has sent up to one of its tracked messages.
  struct Ending {
    uint64_t record;
    uint64_t message;
    bool failed;
    bool dropped;
  };

  explicit RemoteTrees(Environment& environment);

  // For messages with trees, in their order.
  void note_sent(size_t peer, const Message& message);
  /// Gives it its holds in this process.
  void note_received(size_t peer, Message& message);

  /// Gives an envelope for each spout that is to look at its outcomes.
  std::vector<Envelope> take_endings(size_t peer, std::span<const Ending> endings);
  /// By peer: those that it has yet to be told.
  std::map<size_t, std::vector<Ending>> collect_endings();

 private:
  struct Hold {
    uint64_t message;
    Origin tree;
  };

  struct Peer {
    uint64_t sent = 0;
    uint64_t received = 0;
    /// By record, oldest first.
    std::unordered_map<uint64_t, std::vector<Hold>> holds;
  };

  uint64_t key_of(Origin record) const;

  Environment& environment_;
  TaskStats uncounted_;
  TaskTracker tracker_;
  std::map<size_t, Peer> peers_;
  /// By source and then by position: the peers that wait for a record, each with its last message that had
  /// it.
  std::map<size_t, std::unordered_multimap<uint64_t, std::pair<size_t, uint64_t>>> waiting_;
};

}  // namespace storm::cluster
