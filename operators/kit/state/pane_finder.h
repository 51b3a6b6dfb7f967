#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "engine/api/operator.h"
#include "operators/kit/state/window_option.h"

namespace storm {

/// Says which pane each row of a bolt with its own windows belongs to, and deals with those that have none.
class PaneFinder {
 public:
  /// For constructors.
  PaneFinder(const WindowPlan& plan, Context& context)
      : plan_(plan), context_(context), unit_(context.setup().shared<Unit>()) {
    if (plan.spec.time && plan.spec.time->type == FieldType::Time) trust_unit();
  }

  /// Its times are milliseconds whatever their size, as when an earlier run has taken some.
  void trust_unit() { unit_->trusted = true; }

  /// The end of the row's pane. Nothing if it has no time, and so was rejected, or came too late, and so
  /// went to the stream `late`.
  std::optional<int64_t> pane_of(const Rows& rows, size_t row, Output& out);

  /// How many rows from `row` on lie in the open pane that ends at `pane`.
  size_t run_in(int64_t pane, const Rows& rows, size_t row) const;

  /// From now on, rows of the panes that end by this time are late.
  void close(int64_t closed) { closed_ = std::max(closed_, closed); }
  bool is_closed(int64_t pane) const { return pane <= closed_; }
  /// See Bolt::resume.
  void resume(int64_t written) { written_ = std::max(written_, written); }
  bool is_written(int64_t end) const { return end <= written_; }
  bool is_late(int64_t pane, const Rows& rows, size_t row) const {
    return is_closed(pane) || (is_written(pane) && rows.origin(row).is_unseen());
  }
  /// Tallies late tuples, and warns of the first.
  void count_late(int64_t pane, uint64_t tuples, Origin origin);

 private:
  /// Shared by the tasks: whether they have had a time that looks like milliseconds.
  struct Unit {
    std::atomic<bool> trusted = false;
  };

  /// Rejects the row if it has no time in milliseconds, and says whether.
  bool reject_if_no_time(const Rows& rows, size_t row);

  const WindowPlan& plan_;
  Context& context_;
  std::shared_ptr<Unit> unit_;
  int64_t closed_ = kBeforeAllTime;
  int64_t written_ = kBeforeAllTime;
  bool warned_ = false;
};

}  // namespace storm
