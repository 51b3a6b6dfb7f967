#pragma once

#include <array>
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

  bool operator==(const Round& other) const { return rank() == other.rank(); }
  bool operator<(const Round& other) const { return rank() < other.rank(); }
  std::array<uint64_t, 2> rank() const { return {records, changes}; }
};

inline const Round kLastRound{.records = UINT64_MAX};

/// The time of a source's split, and the record that moved it there.
struct SplitWatermark {
  int64_t time = kBeforeAllTime;
  uint64_t position = 0;
  /// The time of its last record, if that may be a stray.
  int64_t unconfirmed = kBeforeAllTime;

  bool operator==(const SplitWatermark&) const = default;
};

/// What the first field of a timekeeper's row says.
enum class TimeVerdict : uint8_t {
  /// Of the record that is the row's origin: its tuples before the time that follows are late. Then comes the
  /// cause, if that is one too many.
  Late,
  /// Tuples have come that are not late. A TimeSpans::Span follows.
  Span,
};

/// How far a sender is. It travels behind the rows that it speaks of, to every task of every receiver.
/// Markers are cumulative: a later one says all that an earlier one did, so one may be dropped or repeated.
struct Marker {
  /// For each of the sender's watched sources: all that stems from records up to this round has been sent.
  std::vector<Round> rounds;
  Horizon horizon = Horizon::before_all_time();
  /// Of a timekeeper: for each of its watched sources, and then by split.
  std::vector<std::vector<SplitWatermark>> watermarks;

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
  /// See Network::give_credit.
  bool wants_credit = false;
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
