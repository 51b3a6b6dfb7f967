#pragma once

#include <optional>

#include "engine/api/state.h"
#include "engine/runtime/progress/source_survey.h"
#include "engine/runtime/progress/time_spans.h"
#include "engine/stats/stats.h"

namespace storm {

/// Decides when a task's windows close: by the clock, by the times in its rows, or when its inputs' do.
class WindowClock {
 public:
  /// `epoch` is that of the clock, and `began` the time of day at which the run began.
  WindowClock(const Plan& plan, size_t component, const Resumption& resumption, Duration epoch,
              Duration began);

  const Watermark& watermark() const { return watermark_; }
  /// When to `update` even if nothing has come.
  std::optional<Instant> alarm() const;

  /// Works out how far windows may close. `now` is a time such that every row that arrived before has been
  /// processed, and so has every row up to the rounds.
  void update(Frontier& frontier, std::span<const Round> rounds, Instant now);
  /// Once the input has ended, and before that closes all windows: for those that the next run cannot add to.
  /// False if no run follows so.
  bool update_before_end(Frontier& frontier, Instant now);
  /// After that, for bolts whose tasks end together. `last_sent` is when the last sender ended, which is the
  /// same for all tasks.
  void update_at_end(Instant last_sent);
  /// Moves the watermark towards that, if it can.
  bool step();

  /// Whether the end of the input is to close no window, since an earlier run may have written them with more
  /// rows than they have.
  bool leaves_open_windows() const;

  /// What to tell the receivers, but for what the bolt holds.
  Horizon horizon(const Frontier& frontier) const;
  /// The end of the last window that a row so far can be in, given their greatest time. After all time if the
  /// task has no windows.
  int64_t last_open_end(const Frontier& frontier, int64_t latest) const;

  /// As of the last `update` that found one.
  const std::optional<EventTime>& event_time() const { return event_time_; }
  /// The split whose time last moved the windows, and one that alone has kept them still for long.
  const std::optional<SourceSurvey::Split>& mover() const { return mover_; }
  std::optional<SourceSurvey::Split> straggler() const;

  /// What a timekeeper has told.
  void add_span(TimeSpans::Span span) { spans_->add(span); }
  /// See Bolt::resume.
  void resume(int64_t written) { written_ = std::max(written_, written); }

  void save(ByteWriter& state) const;
  void restore(StateReader& state);

 private:
  struct Silence {
    /// The time that it runs on from.
    int64_t time;
    Instant since;
  };

  Resumption::Stop stop() const { return resumption_.stop_upstream_of(index_); }
  bool is_behind() const { return stop() == Resumption::Stop::Behind; }
  Horizon input_horizon(const Frontier& frontier) const;
  EventTime find_event_time(Frontier& frontier, std::span<const Round> rounds);
  int64_t run_on(const SourceSurvey& survey);
  void watch_for_straggler(const SourceSurvey& survey, int64_t stamped);
  int64_t time_of_day(Instant time) const { return to_milliseconds(epoch_ + time); }
  /// Of running totals: the next watermark, with no long gap inside it or else nothing but one.
  Watermark next_running();

  const Resumption& resumption_;
  size_t index_;
  const Component& component_;
  /// Null for a combiner by event time, which leaves the windows to its bolt.
  const WindowSpec* window_;
  bool has_windowed_input_ = false;
  Duration epoch_;
  /// When the first run began, in milliseconds.
  int64_t first_start_;
  int64_t written_ = kBeforeAllTime;
  Instant now_{};
  Watermark watermark_;
  /// Where `step` is to take it.
  int64_t target_ = kBeforeAllTime;
  /// Only if the tasks end together.
  std::optional<TimeSpans> spans_;
  std::optional<EventTime> event_time_;
  std::optional<SourceSurvey::Split> mover_;
  /// While time runs on.
  std::optional<Silence> silence_;
  /// The split that alone keeps the windows still, and since when.
  std::optional<SourceSurvey::Split> straggler_;
  Instant straggling_since_{};
};

}  // namespace storm
