#include "operators/kit/aggregation/panes.h"

#include "engine/api/saved_time.h"

namespace storm {

bool reject_objectionable(std::span<const Computation> computations, const Rows& rows, size_t row,
                          Context& context) {
  for (const Computation& computation : computations) {
    const auto cause =
        computation.field ? computation.objection(rows.column(*computation.field)[row]) : std::nullopt;
    if (!cause) continue;
    context.reject({rows.origin(row), rows.record(row), *cause});
    return true;
  }
  return false;
}

Panes::Panes(const Aggregation& aggregation, Context& context)
    : aggregation_(aggregation),
      context_(context),
      computations_(computations_of_task(aggregation.computations, context)),
      key_(aggregation.by) {
  if (aggregation.window) finder_.emplace(*aggregation.window, context);
}

void Panes::add(const Rows& rows, Output& out) {
  for (const Computation& computation : computations_) {
    if (!computation.order || are_partials(rows)) continue;
    computation.order->survey(rows.column(*computation.field),
                              [&](size_t row) { return context_.place_of(rows.origin(row)); });
  }
  for (size_t done = 0; done < rows.size(); done += kStepRows) add_step(rows.part(done, kStepRows), out);
}

void Panes::add_step(const Rows& rows, Output& out) {
  const std::span<const Value> keys = key_.of(rows);
  for (size_t row = 0; row < rows.size(); ++row) {
    const Rows sound = rows.part(0, next_bad(rows, row));
    while (row < sound.size()) row += add_run(sound, keys, row, out);
    if (row < rows.size()) reject_objectionable(computations_, rows, row, context_);
  }
}

size_t Panes::next_bad(const Rows& rows, size_t row) const {
  size_t end = rows.size();
  for (const Computation& computation : computations_) {
    if (are_partials(rows) || !computation.field || !computation.is_picky()) continue;
    const std::span<const Value> values = rows.column(*computation.field);
    size_t at = row;
    while (at < end && !computation.objection(values[at])) ++at;
    end = at;
  }
  return end;
}

size_t Panes::add_run(const Rows& rows, std::span<const Value> keys, size_t row, Output& out) {
  PaneBounds bounds;
  size_t count = rows.size() - row;
  if (aggregation_.windowed() && (!finder_ || are_partials(rows))) {
    const auto bounds_of = [&](size_t at) {
      const Value& end = rows.column(1)[at];
      return end.is_null() ? PaneBounds() : PaneBounds{end.as_int(), rows.column(0)[at].as_int()};
    };
    bounds = bounds_of(row);
    const bool counts_tuples = aggregation_.may_be_late();
    if (finder_ && (bounds.is_late() || (counts_tuples && finder_->is_closed(bounds.end)))) {
      finder_->count_late(bounds.end, counts_tuples ? rows.column(rows.width() - 1)[row].low_bits() : 1, {});
      return 1;
    }
    for (count = 1; row + count < rows.size() && bounds_of(row + count) == bounds;) ++count;
  } else if (finder_) {
    const std::optional<int64_t> pane = finder_->pane_of(rows, row, out);
    if (!pane) return 1;
    bounds = {*pane, *pane - aggregation_.window->spec.slide};
    const bool is_written = *pane <= combiner_written_;
    count = is_written ? 1 : finder_->run_in(*pane, rows, row);
    if (is_written && rows.origin(row).is_unseen()) bounds.start = bounds.end;
  }
  add_to(bounds, rows.part(row, count), keys.subspan(row, count));
  return count;
}

void Panes::add_to(const PaneBounds& bounds, const Rows& rows, std::span<const Value> keys) {
  const auto [entry, added] = panes_.try_emplace(bounds, computations_);
  Totals& totals = entry->second;
  if (!added) bytes_ -= totals.bytes();
  totals.intern(keys, ids_.data());
  const std::span<const uint32_t> ids(ids_.data(), keys.size());
  const size_t first_state = (aggregation_.windowed() ? kWindowFields : 0) + key_.width();
  for (size_t i = 0; i < totals.width(); ++i) {
    const std::optional<FieldRef>& field = computations_[i].field;
    if (are_partials(rows)) {
      totals.aggregator(i).restore(rows.column(first_state + i), ids);
    } else {
      totals.aggregator(i).add(field ? rows.column(*field) : std::span<const Value>(), ids);
    }
  }
  bytes_ += totals.bytes();
}

void Panes::close(int64_t time) {
  if (finder_) finder_->close(time);
}

void Panes::save(ByteWriter& state) const {
  state.put_count(panes_.size());
  for (const auto& [bounds, totals] : panes_) {
    state.put_int(bounds.end);
    state.put_int(bounds.start);
    totals.save(state);
  }
}

void Panes::restore(ByteReader& state) {
  for (size_t count = state.length(); count > 0; --count) {
    const PaneBounds bounds{finder_ ? saved_finite_time(state) : saved_time(state), saved_time(state)};
    if (finder_) finder_->trust_unit();
    Totals& totals = panes_.try_emplace(bounds, computations_).first->second;
    totals.restore(state, key_);
    bytes_ += totals.bytes();
  }
}

Totals Panes::take_first() {
  Totals totals = std::move(panes_.extract(panes_.begin()).mapped());
  bytes_ -= totals.bytes();
  return totals;
}

void Panes::clear() {
  panes_.clear();
  bytes_ = 0;
}

std::span<Value> Panes::begin_row(const PaneBounds& bounds, const Value& key, std::span<Value> row) const {
  if (aggregation_.windowed()) {
    const bool bounded = bounds != PaneBounds();
    row[0] = bounded ? Value::of_int(bounds.start) : Value();
    row[1] = bounded ? Value::of_int(bounds.end) : Value();
    row = row.subspan(kWindowFields);
  }
  key_.split(key, row);
  return row.subspan(key_.width());
}

}  // namespace storm
