#include "operators/kit/windows/panes.h"

#include <fmt/core.h>

namespace storm {

Panes::Panes(const Gathering& gathering, Summarizer& summarizer, KeyedStore& store, Context& context)
    : gathering_(gathering), summarizer_(summarizer), store_(store), context_(context) {
  if (gathering.window) finder_.emplace(*gathering.window, context);
}

void Panes::add(const Rows& given) {
  const Rows rows = summarizer_.prepare(given);
  for (size_t done = 0; done < rows.size(); done += kStepRows) add_step(rows.part(done, kStepRows));
}

void Panes::add_step(const Rows& rows) {
  for (size_t row = 0; row < rows.size(); ++row) {
    const Rows sound = rows.part(row, summarizer_.count_sound(rows.part(row, rows.size())));
    if (are_scattered(sound)) {
      defer(sound);
    } else {
      add_sound(sound);
    }
    row += sound.size();
    if (row < rows.size()) summarizer_.reject(rows.part(row, 1));
  }
}

/// Judged by whether most of the first rows are several panes from the one before.
bool Panes::are_scattered(const Rows& rows) const {
  constexpr size_t kSample = 16;
  constexpr int64_t kNearPanes = 4;
  if (!finder_ || !gathering_.window->time || gathering_.feeds[rows.input()] != Gathering::Feed::Tuples ||
      rows.size() <= kSample)
    return false;
  const std::span<const Value> times = rows.column(*gathering_.window->time);
  size_t jumps = 0;
  for (size_t row = 0; row < kSample && is_time(times[row]) && is_time(times[row + 1]); ++row)
    jumps += std::abs(times[row].as_int() - times[row + 1].as_int()) / kNearPanes > gathering_.window->slide
                 ? 1
                 : 0;
  return 2 * jumps > kSample;
}

void Panes::defer(const Rows& rows) {
  if (scattered_.input() != rows.input() || scattered_.is_full()) settle();
  for (size_t row = 0; row < rows.size(); ++row) {
    if (const std::optional<int64_t> number = finder_->pane_number(rows, row))
      scattered_.add(rows, row, *number);
  }
}

void Panes::settle() {
  if (scattered_.empty()) return;
  const Slice slice = scattered_.take();
  const Rows rows(slice, scattered_.input());
  for (size_t done = 0; done < rows.size(); done += kStepRows) add_sound(rows.part(done, kStepRows));
}

void Panes::add_sound(const Rows& rows) {
  if (rows.size() == 0) return;
  const std::span<const Value> keys = summarizer_.keys_of(rows);
  for (size_t row = 0; row < rows.size();) row += add_run(rows, keys, row);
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
