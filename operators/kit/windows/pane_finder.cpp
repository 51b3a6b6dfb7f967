#include "operators/kit/windows/pane_finder.h"

#include <algorithm>

namespace storm {

PaneFinder::PaneFinder(const WindowSpec& window, Context& context) : window_(window), context_(context) {
  if (window.time) time_.emplace(*window.time, context);
}

Scope PaneFinder::pane_at(int64_t time) {
  if (time >= last_.start && time < last_.end) return last_;
  const int64_t start = window_.pane_start(time);
  return last_ = {window_.calendar ? window_.pane_end(time) : start + window_.slide, start};
}

std::optional<Scope> PaneFinder::pane_of(const Rows& rows, size_t row) {
  // A row that was on its way into the queue as a window closed belongs to the next.
  if (!time_) return pane_at(std::max(closed_, to_milliseconds(context_.clock().epoch() + rows.arrived())));
  const std::optional<int64_t> time = time_->of(rows, row);
  return time ? std::optional(pane_at(*time)) : std::nullopt;
}

size_t PaneFinder::run_in(Scope pane, const Rows& rows, size_t row) const {
  if (!time_) return rows.size() - row;
  const std::span<const Value> times = rows.column(*window_.time).subspan(row);
  const auto is_inside = [&](const Value& time) {
    return time.is_int() && time.as_int() >= pane.start && time.as_int() < pane.end;
  };
  return static_cast<size_t>(std::ranges::find_if_not(times, is_inside) - times.begin());
}

void PaneFinder::trust_unit() {
  if (time_) time_->trust();
}

}  // namespace storm
