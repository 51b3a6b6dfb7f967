#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "engine/plan/plan.h"
#include "engine/runtime/progress/message.h"
#include "engine/runtime/tracking/acker.h"

namespace storm {

/// Holds the rows that reach a task until their round is complete, so that none from an earlier record of
/// their source is still on its way. Rows of other sources than the `ordered_sources`, and rows with event
/// times of their own, wait for nothing.
class SourceOrder {
 public:
  struct Delivery {
    /// Its trees are those of the messages that end with it.
    Message message;
    /// The rows of those messages.
    size_t tracked_rows = 0;
  };

  /// With `merges`, each source's rows are given in their order.
  SourceOrder(const Plan& plan, const Component& receiver, const Acker& acker, bool merges);

  void add(Message message);
  /// Rows up to these rounds of the watched sources, if there are any.
  std::optional<Delivery> next(std::span<const Round> rounds);

  bool empty() const { return held_.empty(); }

 private:
  struct Held {
    Message message;
    size_t rows_left;
    /// Stands for its origins if some are joint.
    std::vector<Origin> records;

    std::span<const Origin> origins() const;
  };

  /// The place of a row in its source: the position of its record, and its ordinal.
  using Rank = std::pair<uint64_t, uint64_t>;
  static Rank rank_of(const Origin& origin) { return {origin.position(), origin.ordinal()}; }

  /// Rows of one message and one source, in order.
  struct Run {
    Rank rank;
    /// Of the message.
    uint64_t number;
    size_t begin;
    size_t end;

    auto operator<=>(const Run&) const = default;
  };

  struct Lane {
    size_t watched;
    /// A heap, with the earliest in front.
    std::vector<Run> runs;
  };

  Held& held(const Run& run) { return held_[run.number - passed_]; }
  Lane* lane_of(Origin origin);
  static bool is_due(const Lane& lane, std::span<const Round> rounds);
  /// Takes the first rows of a lane that is due.
  Run cut(Lane& lane, std::span<const Round> rounds);
  Delivery deliver(std::span<const Run> runs);

  SourceNumbering numbering_;
  const Acker& acker_;
  const Component& receiver_;
  bool merges_;
  /// By ordered source.
  std::vector<Lane> lanes_;
  std::deque<Run> unordered_;
  std::deque<Held> held_;
  uint64_t passed_ = 0;
};

}  // namespace storm
