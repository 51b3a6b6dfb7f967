#pragma once

#include <optional>

#include "engine/api/operator.h"
#include "operators/kit/state/scope.h"
#include "operators/kit/state/time_field.h"

namespace storm {

/// Says which pane each row of a bolt with its own windows belongs to.
class PaneFinder {
 public:
  /// For constructors.
  PaneFinder(const WindowSpec& window, Context& context);

  /// Nothing if the row has no time, and so was rejected.
  std::optional<Scope> pane_of(const Rows& rows, size_t row);
  /// The same as a number that grows by about 1 with each pane. Only by event time.
  std::optional<int64_t> pane_number(const Rows& rows, size_t row) {
    const std::optional<int64_t> time = time_->of(rows, row);
    if (!time) return std::nullopt;
    return (window_.calendar ? pane_at(*time).start : *time) / window_.slide;
  }
  /// How many rows from `row` on lie in its pane.
  size_t run_in(Scope pane, const Rows& rows, size_t row) const;

  /// The panes that end by this time have closed.
  void close(int64_t closed) { closed_ = std::max(closed_, closed); }
  bool is_closed(int64_t end) const { return end <= closed_; }
  /// See Bolt::resume.
  void resume(int64_t written) { written_ = std::max(written_, written); }
  bool is_written(int64_t end) const { return end <= written_; }
  /// See TimeField.
  void trust_unit();

 private:
  Scope pane_at(int64_t time);

  const WindowSpec& window_;
  Context& context_;
  std::optional<TimeField> time_;
  /// The last that was asked for, since a calendar is slow.
  Scope last_{0, 0};
  int64_t closed_ = kBeforeAllTime;
  int64_t written_ = kBeforeAllTime;
};

}  // namespace storm
