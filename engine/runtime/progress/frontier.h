#pragma once

#include <vector>

#include "engine/plan/plan.h"
#include "engine/runtime/progress/message.h"

namespace storm {

/// How many channels the edge has into each task of its receiver.
size_t channels_of(const Plan& plan, const Edge& edge);

/// The channel on which the edge's receiver hears from one of the sender's tasks.
uint32_t channel_of(const Plan& plan, size_t edge, size_t sender_task);

/// The place of a source among those that a component watches.
size_t watched_index(const Component& component, size_t source);

/// What all the channels into one task have delivered. Sources go by their place among the receiver's
/// watched ones.
class Frontier {
 public:
  Frontier(const Plan& plan, const Component& receiver);

  /// Takes a marker. Gives true if it was the last to come by its input.
  bool note(const Message& message);

  bool ended() const { return open_channels_ == 0; }
  /// Whether only replays may still come.
  bool exhausted() const { return fresh_channels_ == 0; }
  /// The barrier at which all senders that have not ended stand, or 0.
  uint64_t barrier() const { return channels_at_barrier_ == open_channels_ ? barrier_ : 0; }
  /// For each source, the least round of the channels that carry it.
  std::vector<Round> rounds() const;
  /// The least of the inputs that are stamped. `combined_only` leaves out those that do not come from a
  /// combiner. After all time if that leaves none, and before all time while an awaited input is open.
  Horizon horizon(bool combined_only = false) const;
  /// The same, for senders that end with windows left open.
  Horizon horizon_even_if_ended() const;
  /// The `closed` of the channel that is furthest ahead.
  int64_t furthest_closed() const;

  /// Of a split's rows up to its source's round, whichever tasks they went to.
  const SplitWatermark& watermark_of(size_t source, size_t split, const Round& round);
  /// The splits of a source of which a timekeeper has told.
  size_t splits_of(size_t source) const { return split_times_[source].size(); }

 private:
  struct Inlet {
    size_t input;
    size_t first_channel;
    size_t channels;
    bool stamped;
    bool combined;
    /// The sources that both watch: their places among the sender's and among the receiver's.
    std::vector<std::pair<size_t, size_t>> sources;
  };

  struct SplitTime {
    SplitWatermark settled;
    /// Greater times, whose rounds have not come by every channel yet.
    std::vector<SplitWatermark> ahead;
  };

  bool awaits_input() const;
  void note_barrier(const Marker& marker, const Marker* before);
  void note_watermarks(const Inlet& inlet, const Marker& marker);

  std::vector<Inlet> inlets_;
  /// By channel; null until the first.
  std::vector<std::shared_ptr<const Marker>> latest_;
  size_t open_channels_ = 0;
  /// Those that are neither ended nor exhausted.
  size_t fresh_channels_ = 0;
  /// The latest that any channel has announced.
  uint64_t barrier_ = 0;
  size_t channels_at_barrier_ = 0;
  std::vector<size_t> open_by_input_;
  /// See AwaitedInputs.
  std::vector<size_t> awaited_;
  std::vector<std::vector<SplitTime>> split_times_;
};

}  // namespace storm
