#include "engine/runtime/progress/time_spans.h"

#include <algorithm>

#include "engine/api/saved_time.h"

namespace storm {

bool TimeSpans::is_long_gap(int64_t start, int64_t end) const {
  return window_.shape == WindowSpec::Shape::Running &&
         end / window_.slide - start / window_.slide > kMostEmptyPanes;
}

void TimeSpans::add(Span span) {
  auto next = ends_.upper_bound(span.start);
  if (next != ends_.begin() && !is_long_gap(std::prev(next)->second, span.start)) --next;
  for (; next != ends_.end() && !is_long_gap(span.end, next->first); next = ends_.erase(next))
    span = {std::min(span.start, next->first), std::max(span.end, next->second)};
  ends_.emplace_hint(next, span.start, span.end);
  latest_ = span;
}

void TimeSpans::clear() {
  ends_.clear();
  latest_ = {0, 0};
}

void TimeSpans::save(ByteWriter& state) const {
  state.put_count(ends_.size());
  for (const auto& [start, end] : ends_) {
    state.put_int(start);
    state.put_int(end);
  }
}

void TimeSpans::restore(ByteReader& state) {
  for (size_t count = state.length(); count > 0; --count) {
    const Span span{saved_finite_time(state), saved_finite_time(state)};
    ByteReader::require(span.start < span.end);
    add(span);
  }
}

}  // namespace storm
