#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "engine/api/rows.h"
#include "engine/api/tracker.h"
#include "engine/base/units.h"

namespace storm {

/// The tuples that a bolt's child has been given and has not acked, numbered from 1. It holds the trees
/// of those that are tracked.
///
/// A child works through its input in order. Only the tuples that it has passed and the one that it is at
/// are its own: those behind are still queued, so they neither time out nor fail when it dies.
/// One that answers later has a queue of its own, so a tuple's time starts anew with each answer to an
/// earlier one.
class GivenTuples {
 public:
  /// An untracked tuple that the child has failed, and that nobody will replay.
  struct Lost {
    Origin origin;
    /// Nothing if it was taken as done before.
    std::optional<std::string> record;
  };

  GivenTuples(Tracker& tracker, Duration timeout) : tracker_(tracker), timeout_(timeout) {}

  /// The number of the latest.
  uint64_t last() const { return first_ + tuples_.size() - 1; }
  uint64_t passed() const { return passed_; }
  /// How many the child has still to get past.
  uint64_t ahead() const { return last() - passed_; }
  /// How many there are from the oldest open one on.
  size_t unsettled() const { return tuples_.size(); }
  bool all_tracked() const { return all_tracked_; }

  /// The child has acked or failed some tuple.
  bool any_answered() const { return any_answered_; }
  /// Some untracked tuple has been taken as done without an answer.
  bool any_presumed() const { return last_presumed_ > 0; }

  /// `message` is how the row was sent.
  void add(const Rows& rows, size_t row, std::string message, Instant now);
  /// The child has got past all up to this one.
  void pass(uint64_t number, Instant now);
  /// These ignore a tuple that is not open.
  void ack(uint64_t number, Instant now);
  std::optional<Lost> fail(uint64_t number, Instant now);
  /// Its timeout counts from now.
  void start_clock(uint64_t number, Instant now);
  /// For a child that never acks: takes all up to this one, which it has passed, as done.
  void presume_done(uint64_t number);
  /// The child will answer for no more: drops the tracked ones, and takes the others as done.
  void drop_all();

  /// The origin of a row that is emitted with these anchors; unknown if none is open.
  Origin origin_for(std::span<const uint64_t> anchors, Instant now);

  /// Of those that the child has had for too long, fails the tracked ones and takes the others as done.
  void expire(Instant now);
  std::optional<Instant> next_expiry() const;

  /// The child has died: fails its own tuples.
  void abandon(Instant now);
  /// The messages of the queued ones, for the next child.
  std::string resend(Instant now);

 private:
  struct Tuple {
    Origin origin;
    /// If it is tracked, its message until it is passed. Otherwise its record.
    std::string text;
    Instant expiry = Instant::max();
    bool open = true;
  };

  Tuple* find_open(uint64_t number);
  void close(uint64_t number, bool failed);
  void note_answer(uint64_t number, Instant now);
  void close_unanswered(bool failed);

  Tracker& tracker_;
  Duration timeout_;
  /// The first is open.
  std::deque<Tuple> tuples_;
  uint64_t first_ = 1;
  uint64_t passed_ = 0;
  uint64_t last_presumed_ = 0;
  bool any_answered_ = false;
  /// The last that the child did was to fail a tuple, as clients do before they exit on an error.
  bool gave_up_ = false;
  bool all_tracked_ = true;
};

}  // namespace storm
