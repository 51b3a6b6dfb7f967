#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "engine/api/tracker.h"
#include "engine/data/units.h"

namespace storm {

/// The tuples that a bolt's child has been given and has not acked, numbered from 1. It holds the trees
/// of those that are tracked.
///
/// A child works through its input in order. Only the tuples that it has passed and the one that it is at
/// are its own: those behind are still queued, so they neither time out nor fail when it dies.
class GivenTuples {
 public:
  GivenTuples(Tracker& tracker, Duration timeout) : tracker_(tracker), timeout_(timeout) {}

  /// The number of the latest.
  uint64_t last() const { return first_ + tuples_.size() - 1; }
  /// How many the child has still to get past.
  uint64_t ahead() const { return last() - passed_; }
  /// How many there are from the oldest open one on.
  size_t unsettled() const { return tuples_.size(); }
  bool all_tracked() const { return all_tracked_; }

  /// `message` is how it was sent.
  void add(Origin origin, std::string message, Instant now);
  /// The child has got past all up to this one.
  void pass(uint64_t number, Instant now);
  /// These ignore a tuple that is not open.
  void ack(uint64_t number, Instant now);
  void fail(uint64_t number, Instant now);

  /// The origin of a row that is emitted with these anchors.
  Origin origin_for(std::span<const uint64_t> anchors, Instant now);

  /// Fails those that the child has had for too long.
  void expire(Instant now);
  std::optional<Instant> next_expiry() const;

  /// The child has died: fails its own tuples.
  void abandon(Instant now);
  /// The messages of the queued ones, for the next child.
  std::string resend(Instant now);

 private:
  struct Tuple {
    Origin origin;
    /// Until it is passed.
    std::string message;
    Instant expiry = Instant::max();
    bool open = true;
  };

  Tuple* find_open(uint64_t number);
  void close(uint64_t number, bool failed);
  void start_clock(uint64_t number, Instant now);

  Tracker& tracker_;
  Duration timeout_;
  /// The first is open.
  std::deque<Tuple> tuples_;
  uint64_t first_ = 1;
  uint64_t passed_ = 0;
  /// The last that the child did was to fail a tuple, as clients do before they exit on an error.
  bool gave_up_ = false;
  bool all_tracked_ = true;
  /// The latest record of any tuple, as long as all stem from one source.
  std::optional<Origin> latest_ = Origin();
};

}  // namespace storm
