#pragma once

#include <array>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "engine/api/tracker.h"
#include "engine/base/units.h"

namespace storm {

/// Counts the holds on every open tree of a run, in place of Storm's ackers. Any thread may call it.
///
/// A message holds the trees of its rows, and a task those that its child has not acked. Every hold is
/// released in the end, a failed one too, so a tree's outcome comes only when nothing of it is left, and
/// a replay can use the same origin.
class Acker {
 public:
  /// What one turn of a task changed. New holds count first, so a tree never ends between a row and the
  /// rows made from it.
  struct Changes {
    Buffer<Origin> held;
    std::vector<Origin> failed;
    std::vector<Origin> dropped;
    Buffer<Origin> released;

    bool empty() const { return held.empty() && released.empty(); }
  };

  /// The trees of one source that have ended.
  struct Report {
    std::vector<Outcome> outcomes;
    /// From first hold to last release, summed over those that were acked.
    Duration latency{};
  };

  explicit Acker(size_t sources) : numbering_(sources), reports_(sources) {}

  /// Empties `changes`. Gives the sources that now have a report and had none.
  std::vector<size_t> apply(Changes& changes, Instant now);
  Report take_report(size_t source);

  /// A new tree, held once by the caller, which holds these open trees and shares its outcome with them.
  Origin join(std::span<const Origin> trees);
  /// The record that stands for a row in messages and in event time: of a joint tree, its latest.
  Origin record_of(Origin origin) const;
  /// Of an open joint tree.
  std::vector<Origin> parts_of(Origin joint) const;

 private:
  static constexpr size_t kPageTrees = 256;

  struct Tree {
    Instant opened{};
    uint32_t holds = 0;
    bool failed = false;
    bool dropped = false;
  };

  /// Trees with consecutive origins. It exists while one of them is open.
  struct Page {
    std::array<Tree, kPageTrees> trees;
    size_t open = 0;
  };

  struct Joint {
    std::vector<Origin> parts;
    Origin record;
  };

  /// The pages of some stretches of records. Tasks at work on different ones do not wait for each other.
  struct Shard {
    std::mutex mutex;
    std::unordered_map<uint64_t, Page> pages;
  };
  class Cursor;

  /// Of a joint tree that has ended.
  std::vector<Origin> take_parts(Origin joint);
  /// Adds to the reports of these sources, and gives those that had none.
  std::vector<size_t> file(std::span<const std::pair<size_t, Report>> news);
  Origin record_of_locked(Origin origin) const;

  SourceNumbering numbering_;
  std::array<Shard, 64> shards_;

  mutable std::mutex joints_mutex_;
  /// By position.
  std::unordered_map<uint64_t, Joint> joints_;
  uint64_t last_joint_ = 0;

  std::mutex reports_mutex_;
  std::vector<Report> reports_;
};

}  // namespace storm
