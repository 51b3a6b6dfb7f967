#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/data/batch.h"
#include "engine/data/units.h"

namespace storm {

/// A point in a source's output: the number of records that it has given.
using Round = uint64_t;
constexpr Round kLastRound = UINT64_MAX;

/// How far a sender is. It travels behind the rows that it speaks of, to every task of every receiver.
/// Markers are cumulative: a later one says all that an earlier one did, so one may be dropped or repeated.
struct Marker {
  /// For each of the sender's watched sources: all that stems from records up to this round has been sent.
  std::vector<Round> rounds;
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
  /// It crosses from one worker to another.
  bool remote = false;
  Instant sent{};
  Slice rows;
  std::shared_ptr<const Marker> marker;
};

struct Envelope {
  size_t component;
  size_t task;
  Message message;
};

}  // namespace storm
