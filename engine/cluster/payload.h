#pragma once

#include <compare>

#include "engine/tuple/bytes.h"

// What a tuple between two Storm tasks begins with: its kind and, unless it is a probe, a channel and a
// stamp.

namespace storm::cluster {

enum class PayloadKind : uint8_t {
  Rows,
  Marker,
  /// The channel's latest stamp and marker once more, in case something was lost.
  Repeat,
  /// The stamp up to which the receiver has processed the channel.
  Credit,
  /// A spout's Question, whose answer is the ack.
  Probe,
};

/// From one task to one other, along an edge of the plan.
struct Channel {
  size_t edge = 0;
  size_t sender = 0;
  size_t receiver = 0;

  auto operator<=>(const Channel&) const = default;
};

/// What has been sent on a channel so far.
struct Stamp {
  /// When the sending process started, which tells it from an earlier one.
  uint64_t life = 0;
  /// See credit.h.
  uint64_t weight = 0;
  /// The messages with rows that no replay would bring again, or not in time.
  uint64_t irreplaceable = 0;
};

struct Heading {
  Channel channel;
  Stamp stamp;

  /// Begins a payload.
  ByteWriter begin(PayloadKind kind) const {
    ByteWriter out;
    for (const uint64_t number : {uint64_t{static_cast<uint8_t>(kind)}, channel.edge, channel.sender,
                                  channel.receiver, stamp.life, stamp.weight, stamp.irreplaceable})
      out.put_count(number);
    return out;
  }

  /// What follows the kind.
  static Heading read(ByteReader& in) {
    return {{in.count(), in.count(), in.count()}, {in.count(), in.count(), in.count()}};
  }
};

enum class Question : uint8_t {
  /// Has all that stems from the spout that I start after gone through you?
  Passed,
  /// Have you written out, or had processed downstream, all that you have been sent so far?
  /// What is in windows of your own aside.
  HandedOn,
  /// Is a Figure of yours at most this? Is it above? These are failed at once if not.
  AtMost,
  Above,
  /// Have you noted where I go on, or that I stop? See Resumption.
  Resume,
  Stop,
  StopBehind,
};

/// Of a task with its own windows, whose ends are counted in slides: see Task::Holding.
enum class Figure : uint8_t {
  Open,
  /// The complement of the last one closed, so that the slowest task has the greatest.
  Unclosed,
  /// The same of how far it has settled.
  Unsettled,
  /// 1, or 0 once it has ended.
  Running,
};

}  // namespace storm::cluster
