#pragma once

#include <cstdint>
#include <deque>

namespace storm {

/// The heartbeats that a bolt's child has yet to answer. An answer shows that it has got past the tuples
/// before that heartbeat, even those that it had put aside while it waited for task ids.
///
/// pystorm also says `sync` after each error that it reports, while other clients do not. Such a sync is
/// doubtful, and counts as an answer only if the child then stays quiet.
class Heartbeats {
 public:
  bool owed() const { return !unanswered_.empty(); }
  /// The tuple before the latest heartbeat.
  uint64_t covered() const { return covered_; }
  /// The tuple before the latest that was answered.
  uint64_t answered() const { return answered_; }

  void sent(uint64_t last_tuple) {
    unanswered_.push_back(last_tuple);
    covered_ = last_tuple;
  }

  /// Gives the last tuple that is now known to be passed.
  uint64_t answer() {
    if (owed()) {
      answered_ = unanswered_.front();
      unanswered_.pop_front();
    }
    if (!owed()) doubts_ = 0;
    return answered_;
  }

  void doubt() { doubts_ += owed() ? 1 : 0; }
  /// Whether the doubtful answers would be all that is owed.
  bool only_doubts_left() const { return owed() && doubts_ >= unanswered_.size(); }

 private:
  std::deque<uint64_t> unanswered_;
  uint64_t covered_ = 0;
  uint64_t answered_ = 0;
  size_t doubts_ = 0;
};

}  // namespace storm
