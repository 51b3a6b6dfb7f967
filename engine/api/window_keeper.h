#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/api/state.h"
#include "engine/api/window.h"

namespace storm {

/// A bolt with windows of its own, downstream of a spout.
struct WindowedBolt {
  /// The same in every run in which it has the same windows.
  std::string name;
  bool by_clock = false;
};

/// How far such a bolt is with the rows that it has been given.
struct WindowProgress {
  /// The windows that end by this time are complete, and written out.
  int64_t written = kBeforeAllTime;
  /// No row is in a window that ends later. After all time if it has kept some windows to itself.
  int64_t open = kAfterAllTime;
};

/// Keeps beside a spout task's committed position which windows have been written. So a run without
/// checkpoints can read the rows of open windows again, and yet writes no window with only a part of its
/// rows.
///
/// All lists are by windowed bolt. The states are what Spout::save wrote.
class WindowKeeper {
 public:
  struct Resumption {
    /// For Bolt::resume.
    std::vector<int64_t> written;
    /// How many splits it has, if it ends by itself although they may go on.
    std::optional<size_t> finite_splits;
  };

  virtual ~WindowKeeper() = default;

  /// Before the spout is run, and may wait a few seconds: goes back to the rows of the windows that were
  /// open.
  virtual Resumption resume(std::span<const WindowedBolt> bolts) = 0;
  /// Whether an earlier run may have read further than this one has.
  virtual bool is_behind() const = 0;

  // These are called as Spout::commit is. No row that came after `read` is in a window that is `written`.
  /// All rows up to `settled` are in such windows alone.
  virtual void commit_settled(StateReader& settled, StateReader& read,
                              std::span<const WindowProgress> bolts) = 0;
  /// The run has ended, and written the windows that were open with the rows that they had.
  virtual void commit_end(StateReader& read, std::span<const WindowProgress> bolts) = 0;
};

}  // namespace storm
