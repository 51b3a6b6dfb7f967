#include "engine/runtime/task/late_tuples.h"

#include <algorithm>

#include "engine/base/text.h"

namespace storm {

std::string describe_lateness(int64_t time, int64_t behind, const std::string& whose) {
  return fmt::format("its time {} is too far behind {}, {}", format_time(time), format_time(behind), whose);
}

std::string warn_of_lateness(const std::string& place, const std::string& cause) {
  return fmt::format(R"({}a late tuple is set aside on the stream "late": {}; raise "lag" to take it in)",
                     place, cause);
}

LateTuples::LateTuples(const Environment& environment, const Component& bolt, const WindowClock& windows,
                       Context& context)
    : environment_(environment),
      bolt_(bolt),
      window_(*bolt.window()),
      windows_(windows),
      context_(context),
      stream_(static_cast<size_t>(std::ranges::find(bolt.streams(), kLateStream, &StreamSpec::name) -
                                  bolt.streams().begin())) {
  const Plan& plan = environment.plan;
  for (const size_t input : bolt.inputs) {
    const Edge& edge = plan.edges[input];
    inlets_.resize(std::max(inlets_.size(), edge.input + 1));
    const auto position = [&](const Field& field) { return plan.stream_of(edge).schema.find(field.name); };
    inlets_[edge.input] = {!edge.signals, plan.is_combined(edge),
                           collect(bolt.streams()[stream_].schema.fields, position)};
  }
  is_read_ =
      std::ranges::any_of(bolt.outputs, [&](size_t edge) { return plan.edges[edge].stream == stream_; });
}

void LateTuples::add_verdict(Origin record, int64_t closed, const Value& cause) {
  verdicts_[environment_.numbering.source_of(record)].push_back({record.position(), closed, to_text(cause)});
  verdicts_end_ = std::max(verdicts_end_, closed);
}

void LateTuples::forget(std::span<const Round> rounds) {
  for (auto& [source, records] : verdicts_) {
    const bool is_ordered = std::ranges::binary_search(bolt_.ordered_sources, source);
    const uint64_t through = is_ordered ? rounds[watched_index(bolt_, source)].records : UINT64_MAX;
    while (!records.empty() && records.front().position <= through) records.pop_front();
  }
  std::erase_if(verdicts_, [](const auto& entry) { return entry.second.empty(); });
  if (verdicts_.empty()) verdicts_end_ = kBeforeAllTime;
}

const LateTuples::LateRecord* LateTuples::verdict_on(int64_t time, Origin origin) const {
  if (time >= verdicts_end_ || origin.is_stamped()) return nullptr;
  origin = context_.lasting(origin);
  const auto records = verdicts_.find(environment_.numbering.source_of(origin));
  if (records == verdicts_.end()) return nullptr;
  const auto found = std::ranges::lower_bound(records->second, origin.position(), {}, &LateRecord::position);
  return found != records->second.end() && found->position == origin.position() && time < found->closed
             ? &*found
             : nullptr;
}

bool LateTuples::is_behind_own_time(int64_t time, Origin origin) const {
  return origin.has_time() && window_.lag && time < origin.time() - *window_.lag &&
         time < window_.closed_at(origin.time());
}

bool LateTuples::is_late(int64_t time, Origin origin) {
  const int64_t closed = bolt_.combines_for ? kBeforeAllTime : windows_.watermark().closed;
  return time < closed || (time < written_ && origin.is_unseen()) || is_behind_own_time(time, origin) ||
         verdict_on(time, origin) != nullptr;
}

size_t LateTuples::count_timely(const Rows& rows) {
  const Inlet& inlet = inlets_[rows.input()];
  if (!inlet.is_data) return rows.size();
  const std::span<const Value> times = inlet.combined ? rows.column(0) : rows.column(*window_.time);
  for (size_t row = 0; row < times.size(); ++row) {
    if (!is_time(times[row])) continue;
    const int64_t time = times[row].as_int();
    // A combiner has judged its tuples, and its bolt sees for itself if their window has closed since.
    if (!inlet.combined && is_late(time, rows.origin(row))) return row;
    latest_ = std::max(latest_, time);
    if (!streaks_.empty()) streaks_.erase(rows.origin(row).source());
  }
  return rows.size();
}

std::string LateTuples::explain(int64_t time, Origin origin) const {
  if (is_behind_own_time(time, origin))
    return describe_lateness(time, origin.time(), "the event time that the bolt before gave it");
  const std::optional<SourceSurvey::Split>& mover = windows_.mover();
  if (!mover || mover->position == 0 || time < written_ || time >= window_.closed_at(mover->time))
    return fmt::format("its time {} is in a window that has closed, in an earlier run or by the clock",
                       format_time(time));
  return describe_lateness(time, mover->time,
                           "that of " + environment_.sources[mover->source].place(mover->position));
}

void LateTuples::set_aside(const Rows& late, Output& out) {
  const int64_t time = late.column(*window_.time).front().as_int();
  const Origin origin = late.origin(0);
  std::string cause;
  if (const LateRecord* verdict = verdict_on(time, origin)) {
    cause = verdict->cause;
  } else {
    if (!std::exchange(warned_, true))
      context_.warn("late", warn_of_lateness(context_.place_of(origin), explain(time, origin)));
    if (++streaks_[origin.source()] == kMostLateInARow) cause = explain(time, origin);
  }
  if (!cause.empty() && !is_read_) {
    context_.reject({origin, late.record(0),
                     fmt::format("{} records in a row are late, and this is the last: {}",
                                 with_commas(kMostLateInARow), cause),
                     R"(correct that time, raise "lag", read the stream "late")"});
  }
  context_.count_late(1);
  row_.clear();
  for (const std::optional<size_t>& position : inlets_[late.input()].late_fields)
    row_.push_back(position ? late.column(*position).front() : Value());
  out.stream(stream_).emit(row_, origin);
}

}  // namespace storm
