#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/api/window.h"
#include "engine/base/units.h"
#include "engine/tuple/batch.h"

namespace storm {

/// A point in a source's output. Later ones compare greater.
struct Round {
  /// The number of records that it has given.
  uint64_t records = 0;
  /// How often `silences` has changed.
  uint64_t changes = 0;
  /// For each of its splits: how long that has been silent, in steps of the `idle` periods downstream. Null
  /// stands for one split that is not silent.
  std::shared_ptr<const std::vector<Duration>> silences;

  bool operator==(const Round& other) const { return records == other.records && changes == other.changes; }
  bool operator<(const Round& other) const {
    return records != other.records ? records < other.records : changes < other.changes;
  }
};

inline const Round kLastRound{UINT64_MAX};

/// The greatest time among a split's rows so far, and the record that had it.
struct SplitWatermark {
  int64_t time = kBeforeAllTime;
  uint64_t position = 0;

  bool operator==(const SplitWatermark&) const = default;
};

/// What a sender has seen of the field that its receiver's windows go by.
struct EventTimes {
  /// For each of the sender's watched sources, or for none; then by split.
  std::vector<std::vector<SplitWatermark>> watermarks;
  int64_t earliest = kAfterAllTime;
  int64_t latest = kBeforeAllTime;

  bool operator==(const EventTimes&) const = default;
};

/// How far a sender is. It travels behind the rows that it speaks of, to every task of every receiver.
/// Markers are cumulative: a later one says all that an earlier one did, so one may be dropped or repeated.
struct Marker {
  /// For each of the sender's watched sources: all that stems from records up to this round has been sent.
  std::vector<Round> rounds;
  /// All rows of windows that end by this time have been sent.
  int64_t closed = kBeforeAllTime;
  EventTimes times;
  /// It has stopped at the barrier with this number, having sent all that it can: see Task::stop_at.
  uint64_t barrier = 0;
  /// Only replays may follow. Spouts that track say so, since they cannot end before their tuples are acked.
  bool exhausted = false;
  /// Nothing follows.
  bool end = false;

  bool operator==(const Marker&) const = default;
};

/// What one task sends another: rows or a marker. On one channel, messages arrive in the order sent.
struct Message {
  /// The receiver has one for each task of each sender.
  uint32_t channel = 0;
  /// The operator's number for the stream.
  uint32_t input = 0;
  /// The index of the sending task.
  uint32_t sender = 0;
  /// It crosses from one worker to another.
  bool remote = false;
  Instant sent{};
  Slice rows;
  /// The trees of its rows, which it holds until it has been processed.
  std::vector<Origin> trees;
  std::shared_ptr<const Marker> marker;
};

/// One that is addressed to a spout only wakes it.
struct Envelope {
  size_t component;
  size_t task;
  Message message;
};

}  // namespace storm
