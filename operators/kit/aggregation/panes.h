#pragma once

#include <array>
#include <map>

#include "operators/kit/aggregation/aggregation.h"
#include "operators/kit/aggregation/totals.h"
#include "operators/kit/state/key_columns.h"
#include "operators/kit/state/pane_finder.h"

namespace storm {

/// Ordered by the end. Rows of no window have one pane, which never ends.
struct PaneBounds {
  int64_t end = kAfterAllTime;
  int64_t start = kBeforeAllTime;

  /// A combiner sends tuples that it knows to be late in a pane of no length.
  bool is_late() const { return start == end; }

  auto operator<=>(const PaneBounds&) const = default;
};

/// The open panes of an aggregation. Each row goes into exactly one, however many windows it falls in.
class Panes {
 public:
  Panes(const Aggregation& aggregation, Context& context);

  /// Takes tuples or partials. A bad record is rejected whole, and a late one set aside.
  void add(const Rows& rows, Output& out);
  /// See PaneFinder::close.
  void close(int64_t time);
  /// See Bolt::resume. A combiner has no stream for late tuples, and leaves them to its receiver.
  void resume(int64_t written) { finder_->resume(written); }
  void resume_combiner(int64_t written) { combiner_written_ = std::max(combiner_written_, written); }
  bool is_written(int64_t end) const { return finder_ && finder_->is_written(end); }

  void save(ByteWriter& state) const;
  void restore(ByteReader& state);

  std::span<const Computation> computations() const { return computations_; }
  bool empty() const { return panes_.empty(); }
  const PaneBounds& first() const { return panes_.begin()->first; }
  Totals take_first();
  void clear();
  size_t bytes() const { return bytes_; }

  /// Writes the bounds, if there are windows, and the key's fields to the start of a row; gives the rest of
  /// it.
  std::span<Value> begin_row(const PaneBounds& bounds, const Value& key, std::span<Value> row) const;

 private:
  /// Rows are taken in steps whose key numbers stay in the nearest cache.
  static constexpr size_t kStepRows = 1024;

  void add_step(const Rows& rows, Output& out);
  /// The first row from `row` on that a computation objects to, or the end.
  size_t next_bad(const Rows& rows, size_t row) const;
  /// Adds the rows from `row` on that share its pane, and gives their number.
  size_t add_run(const Rows& rows, std::span<const Value> keys, size_t row, Output& out);
  void add_to(const PaneBounds& bounds, const Rows& rows, std::span<const Value> keys);
  bool are_partials(const Rows& rows) const {
    return aggregation_.feeds[rows.input()] == Aggregation::Feed::Partials;
  }

  const Aggregation& aggregation_;
  Context& context_;
  std::vector<Computation> computations_;
  KeyColumns key_;
  std::optional<PaneFinder> finder_;
  int64_t combiner_written_ = kBeforeAllTime;
  std::map<PaneBounds, Totals> panes_;
  size_t bytes_ = 0;
  std::array<uint32_t, kStepRows> ids_{};
};

/// Rejects the row if a computation objects to it, and says whether.
bool reject_objectionable(std::span<const Computation> computations, const Rows& rows, size_t row,
                          Context& context);

}  // namespace storm
