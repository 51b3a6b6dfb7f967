#include "operators/kit/windows/panes.h"

#include <fmt/core.h>

namespace storm {

Panes::Panes(const Gathering& gathering, Summarizer& summarizer, KeyedStore& store, Context& context)
    : gathering_(gathering), summarizer_(summarizer), store_(store), context_(context) {
  if (gathering.window) finder_.emplace(*gathering.window, context);
}

void Panes::add(const Rows& rows) {
  summarizer_.survey(rows);
  for (size_t done = 0; done < rows.size(); done += kStepRows) add_step(rows.part(done, kStepRows));
}

void Panes::add_step(const Rows& rows) {
  const std::span<const Value> keys = summarizer_.keys_of(rows);
  for (size_t row = 0; row < rows.size(); ++row) {
    const Rows sound = rows.part(0, row + summarizer_.count_sound(rows.part(row, rows.size())));
    while (row < sound.size()) row += add_run(sound, keys, row);
    if (row < rows.size()) summarizer_.reject(rows.part(row, 1));
  }
}

size_t Panes::add_run(const Rows& rows, std::span<const Value> keys, size_t row) {
  Scope scope;
  size_t count = rows.size() - row;
  if (finder_ && gathering_.feeds[rows.input()] == Gathering::Feed::Tuples) {
    const std::optional<Scope> pane = finder_->pane_of(rows, row);
    if (!pane) return 1;
    scope = *pane;
    count = finder_->run_in(scope, rows, row);
  } else if (gathering_.windowed()) {
    const auto scope_of = [&](size_t at) { return window_of(rows.column(0)[at], rows.column(1)[at]); };
    scope = scope_of(row);
    if (gathering_.may_be_late() && finder_->is_closed(scope.end)) {
      count_late(rows.part(row, 1), scope.end);
      return 1;
    }
    for (count = 1; row + count < rows.size() && scope_of(row + count) == scope;) ++count;
  }
  StateTable& table = store_.table(scope);
  const std::span<const uint32_t> ids(ids_.data(), count);
  table.intern(keys.subspan(row, count), ids_.data());
  table.note_changes(ids);
  summarizer_.add(table.states(), rows.part(row, count), ids);
  return count;
}

void Panes::count_late(const Rows& partial, int64_t end) {
  context_.count_late(partial.column(partial.width() - 1).front().low_bits());
  context_.warn("late", fmt::format("combined tuples are left out, since their window closed at {} while "
                                    "their source was not waited for",
                                    format_time(end)));
}

}  // namespace storm
