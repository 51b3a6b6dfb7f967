#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/api/window_keeper.h"
#include "operators/kit/kafka/offsets.h"

namespace storm::kafka {

/// What the metadata of a partition's committed offset says of the windows downstream. Lists are by bolt.
struct WindowNote {
  /// Where a run ended, having written its open windows as they were.
  struct End {
    int64_t offset = 0;
    /// The messages before it are in no later windows than these.
    std::vector<int64_t> open;
  };

  /// The messages before this offset are in written windows alone, so the next run begins here.
  int64_t from = 0;
  /// None from this offset on has been counted in a written window.
  int64_t read = 0;
  /// Hashes of the bolts' names.
  std::vector<uint32_t> bolts;
  std::vector<int64_t> written;
  /// Behind `from`, oldest first. Short runs learn from these alone that `from` may move.
  std::vector<End> ends;

  /// The offset to commit: all that stems from the messages before it has been written out.
  int64_t offset() const { return ends.empty() ? from : ends.back().offset; }
  /// See WindowKeeper for these.
  void settle(int64_t settled, int64_t now_read, std::span<const WindowProgress> progress);
  void end(int64_t now_read, std::span<const WindowProgress> progress);

  Committed to_commit() const;
  /// Nothing if somebody else has committed it.
  static std::optional<WindowNote> of(const Committed& committed);
};

/// A partition as a run finds it.
struct Found {
  Extent extent;
  std::optional<Committed> committed;
  /// Where it begins if nothing is committed.
  int64_t start = 0;
};

/// The notes with which a run begins, by partition. They agree on what has been written. `now` is the time of
/// day.
std::vector<WindowNote> resume_notes(std::span<const Found> partitions, std::span<const WindowedBolt> bolts,
                                     int64_t now);

}  // namespace storm::kafka
