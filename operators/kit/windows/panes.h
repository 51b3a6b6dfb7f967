#pragma once

#include <array>
#include <optional>

#include "operators/kit/windows/gathering.h"
#include "operators/kit/windows/pane_finder.h"
#include "operators/kit/windows/scattered_rows.h"

namespace storm {

/// Adds rows to the tables of their panes. Each goes into exactly one, however many windows it falls in.
class Panes {
 public:
  /// For constructors.
  Panes(const Gathering& gathering, Summarizer& summarizer, KeyedStore& store, Context& context);

  /// Takes tuples or partials. A bad record is rejected whole.
  void add(const Rows& given);
  /// Some of them may be in their tables only after this.
  void settle();
  bool is_settled() const { return scattered_.empty(); }
  /// Null if the bolt has no windows of its own.
  PaneFinder* finder() { return finder_ ? &*finder_ : nullptr; }

 private:
  /// Rows are taken in steps whose key numbers stay in the nearest cache.
  static constexpr size_t kStepRows = 1024;

  void add_step(const Rows& rows);
  bool are_scattered(const Rows& rows) const;
  void defer(const Rows& rows);
  void add_sound(const Rows& rows);
  /// Adds the rows from `row` on that share its pane, and gives their number.
  size_t add_run(const Rows& rows, std::span<const Value> keys, size_t row);
  void count_late(const Rows& partial, int64_t end);

  const Gathering& gathering_;
  Summarizer& summarizer_;
  KeyedStore& store_;
  Context& context_;
  std::optional<PaneFinder> finder_;
  ScatteredRows scattered_;
  std::array<uint32_t, kStepRows> ids_{};
};

/// The window of a row of a windowed stream.
inline Scope window_of(const Value& start, const Value& end) {
  return end.is_int() ? Scope{end.as_int(), start.as_int()} : Scope();
}

/// Writes its bounds to the start of a row, and gives the rest of that.
inline std::span<Value> put_bounds(Scope window, std::span<Value> row) {
  row[0] = window == Scope() ? Value() : Value::of_int(window.start);
  row[1] = window == Scope() ? Value() : Value::of_int(window.end);
  return row.subspan(kWindowFields);
}

}  // namespace storm
