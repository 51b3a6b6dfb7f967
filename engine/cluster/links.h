#pragma once

#include <deque>
#include <functional>
#include <map>

#include "engine/cluster/protocol.h"
#include "engine/cluster/task_map.h"
#include "engine/cluster/worker.h"

namespace storm::cluster {

/// A Storm task's letters to and from its peers during one epoch. Storm may drop or repeat a tuple; each
/// letter arrives once, and those of one peer in order.
///
/// A letter is kept until the peer has confirmed it, which any tuple in the other direction does. Where none
/// comes, a probe asks for a receipt, and what that lacks is sent again.
class Links {
 public:
  using Reader = std::function<void(size_t peer, ByteReader letter)>;

  Links(Worker& worker, size_t storm_task, uint64_t epoch)
      : worker_(worker), own_(storm_task), epoch_(epoch) {}

  uint64_t epoch() const { return epoch_; }

  void send(size_t peer, ByteWriter letter, size_t stream = kControlStream);
  /// Takes a tuple after its kind, and has the letters read that are now due. It ignores other epochs.
  void take(TupleKind kind, ByteReader in, const Reader& read);

  size_t unconfirmed(size_t peer) { return links_[peer].kept.size(); }
  void probe(size_t peer);
  /// For a few times a second: probes some of the peers that have confirmed nothing since the last call.
  void probe_silent();

 private:
  struct Kept {
    std::string letter;
    size_t stream;
  };

  struct Link {
    /// The letters that follow the first `confirmed`.
    std::deque<Kept> kept;
    uint64_t confirmed = 0;
    bool is_silent = false;
    /// Probes are numbered. The receipts of those before the last resending tell of no new loss.
    uint64_t probes = 0;
    uint64_t probes_at_resending = 0;

    uint64_t received = 0;
    /// By number: those that have come behind a lost one.
    std::map<uint64_t, std::string> early;
  };

  ByteWriter begin(TupleKind kind, const Link& link) const;
  void emit(size_t peer, const Link& link, size_t index);
  static void take_letter(size_t peer, Link& link, ByteReader in, const Reader& read);

  Worker& worker_;
  size_t own_;
  uint64_t epoch_;
  std::map<size_t, Link> links_;
  size_t last_probed_ = 0;
};

}  // namespace storm::cluster
