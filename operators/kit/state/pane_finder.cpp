#include "operators/kit/state/pane_finder.h"

#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/formats/row_format.h"
#include "operators/kit/types/times.h"

namespace storm {

std::optional<int64_t> PaneFinder::pane_of(const Rows& rows, size_t row, Output& out) {
  const WindowSpec& window = plan_.spec;
  if (!window.time) {
    // A row that was on its way into the queue as a window closed belongs to the next.
    return window.pane_end(std::max(closed_, to_milliseconds(context_.clock().epoch() + rows.arrived())));
  }
  if (reject_if_no_time(rows, row)) return std::nullopt;
  const int64_t pane = window.pane_end(rows.column(*window.time)[row].as_int());
  if (!is_late(pane, rows, row)) return pane;
  count_late(pane, 1, rows.origin(row));
  const auto parent = static_cast<uint32_t>(row);
  out.stream(kLateIndex).extend(1).inherit(rows, {&parent, 1}, plan_.late_fields, 0);
  return std::nullopt;
}

bool PaneFinder::reject_if_no_time(const Rows& rows, size_t row) {
  const FieldRef& field = *plan_.spec.time;
  const Value& time = rows.column(field)[row];
  if (is_time(time) && (unit_->trusted || closed_ != kBeforeAllTime)) return false;
  constexpr size_t kDigitsOfMilliseconds = 13;
  const std::string digits = to_text(time);
  if (is_time(time) &&
      (digits.size() == kDigitsOfMilliseconds || time.as_int() < 0 || !has_epoch_length(digits.size()))) {
    trust_unit();
    return false;
  }
  context_.reject({rows.origin(row), rows.record(row),
                   fmt::format("{} is {}, not a time in milliseconds", quote(field.name), describe(time)),
                   time.is_null() ? "" : "give the field the type time in \"types\" where it is parsed"});
  return true;
}

size_t PaneFinder::run_in(int64_t pane, const Rows& rows, size_t row) const {
  if (!plan_.spec.time) return rows.size() - row;
  if (is_written(pane)) return 1;
  const std::span<const Value> times = rows.column(*plan_.spec.time);
  const int64_t start = pane - plan_.spec.slide;
  size_t end = row;
  while (end < times.size() && is_time(times[end]) && times[end].as_int() >= start &&
         times[end].as_int() < pane)
    ++end;
  return end - row;
}

void PaneFinder::count_late(int64_t pane, uint64_t tuples, Origin origin) {
  context_.count_late(tuples);
  if (std::exchange(warned_, true)) return;
  context_.warn("late",
                fmt::format("{}a late tuple is not counted, since its window closed at {}; raise \"lag\", or "
                            "read the stream \"late\"",
                            context_.place_of(origin), format_time(pane)));
}

}  // namespace storm
