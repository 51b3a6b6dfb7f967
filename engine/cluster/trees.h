#pragma once

#include <unordered_map>
#include <vector>

#include "engine/runtime/task/task_tracker.h"

namespace storm::cluster {

/// Ties the trees of a Storm task's acker, which are by row, to Storm's, which are by batch.
///
/// At a bolt, a tuple is settled once it has been processed and nothing here holds the trees of its rows. At
/// a spout, a message holds its trees until Storm has acked or failed it.
class Trees {
 public:
  struct Settled {
    uint64_t tuple;
    bool failed;
    bool tracked;
  };

  Trees(Environment& environment, const Component& component);

  /// Whether a replay would bring all these rows again.
  bool tracks_all(const Slice& rows) const;
  /// A message for each run of rows with one origin. Together they hold what this one did.
  std::vector<Message> split(const Message& message) const;
  /// Drops holds that a message had.
  void release(std::span<const Origin> trees, bool failed = false);

  /// For a bolt: a tuple has brought this message.
  void open(uint64_t tuple, Message& message);
  void note_processed(uint64_t tuple) { count_down(tuple, false); }
  /// The tuples that a message stems from.
  std::vector<uint64_t> anchors_of(const Message& message) const;
  /// The acker has a report on this source, which is a spout task elsewhere.
  void take_report(size_t source);
  std::vector<Settled> take_settled() { return std::exchange(settled_, {}); }

  /// Tells the acker, and addresses an envelope to each source that has a report for it.
  void commit(std::vector<Envelope>& outbox) { tracker_.commit(outbox); }

 private:
  struct Open {
    size_t waits_for;
    Settled outcome;
  };

  uint64_t key_of(Origin record) const;
  void count_down(uint64_t tuple, bool failed);

  Environment& environment_;
  TaskStats uncounted_;
  TaskTracker tracker_;
  std::unordered_map<uint64_t, Open> open_;
  /// By the source and position of a record.
  std::unordered_multimap<uint64_t, uint64_t> tuples_;
  std::vector<Settled> settled_;
};

}  // namespace storm::cluster
