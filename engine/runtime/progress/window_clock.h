#pragma once

#include "engine/runtime/progress/frontier.h"
#include "engine/runtime/progress/resumption.h"

namespace storm {

/// Decides when a task's windows close: by the clock, by the times in its rows, or when its inputs' do.
class WindowClock {
 public:
  /// `epoch` is that of the clock, and `began` the time of day at which the run began.
  WindowClock(const Plan& plan, size_t component, const Resumption& resumption, Duration epoch,
              Duration began);

  const Watermark& watermark() const { return watermark_; }
  /// When the clock next closes a window.
  std::optional<Instant> alarm() const;

  /// Gives whether the watermark moved. `now` is a time such that every row
  /// that arrived before has been processed.
  bool update(Frontier& frontier, const std::vector<Round>& rounds, Instant now);
  /// Once the input has ended, and before that closes all windows: closes those that the next run cannot add
  /// to.
  bool update_before_end(Frontier& frontier, Instant now);
  /// Whether the end of the input is then to close none, since an earlier run may have written them with more
  /// rows than they have.
  bool leaves_open_windows() const;
  /// Once the input has ended, running totals go on to the last pane that any task has. `last_sent` is when
  /// the last sender ended, which is the same for all tasks.
  bool update_at_end(const Frontier& frontier, Instant last_sent);
  /// The end of the last window that a row so far can be in. After all time if the task has no windows.
  int64_t last_open_end(const Frontier& frontier) const;

  /// See Bolt::resume.
  void resume(int64_t written) { written_ = std::max(written_, written); }
  void save(ByteWriter& state) const;
  void restore(ByteReader& state);

 private:
  Resumption::Stop stop() const { return resumption_.stop_upstream_of(index_); }
  bool is_behind() const { return stop() == Resumption::Stop::Behind; }
  bool waits_for_ended_splits() const;
  int64_t event_time(Frontier& frontier, const std::vector<Round>& rounds) const;
  bool move_to(int64_t closed, const Frontier& frontier);

  const Resumption& resumption_;
  size_t index_;
  const Component& component_;
  const std::optional<WindowSpec>& window_;
  bool has_windowed_input_ = false;
  /// The timing sources, by their place among the watched ones.
  std::vector<size_t> sources_;
  Duration epoch_;
  /// When the first run began, in milliseconds.
  int64_t first_start_;
  int64_t written_ = kBeforeAllTime;
  Instant now_{};
  Watermark watermark_;
};

}  // namespace storm
