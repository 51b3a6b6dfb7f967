#include "engine/runtime/progress/window_clock.h"

#include <algorithm>

#include "engine/api/saved_time.h"

namespace storm {

WindowClock::WindowClock(const Plan& plan, size_t component, const Resumption& resumption, Duration epoch,
                         Duration began)
    : resumption_(resumption),
      index_(component),
      component_(plan.components[component]),
      window_(component_.window()),
      epoch_(epoch),
      first_start_(to_milliseconds(began)) {
  for (const size_t input : component_.inputs) {
    const Edge& edge = plan.edges[input];
    has_windowed_input_ = has_windowed_input_ || (plan.stream_of(edge).schema.windowed && !edge.signals);
  }
  const std::vector<size_t>& watched = component_.watched_sources;
  for (const size_t source : component_.timing_sources) {
    sources_.push_back(static_cast<size_t>(std::ranges::lower_bound(watched, source) - watched.begin()));
  }
}

std::optional<Instant> WindowClock::alarm() const {
  if (!window_ || window_->time) return std::nullopt;
  return std::chrono::milliseconds(window_->pane_end(to_milliseconds(epoch_ + now_))) - epoch_;
}

bool WindowClock::update(Frontier& frontier, const std::vector<Round>& rounds, Instant now) {
  now_ = now;
  if (!window_) {
    return has_windowed_input_ &&
           move_to(is_behind() ? frontier.closed_even_if_ended() : frontier.closed(false), frontier);
  }
  if (!window_->time) {
    // A combiner may still hold rows of a pane that the clock has left.
    return move_to(std::min(window_->pane_start(to_milliseconds(epoch_ + now)), frontier.closed(true)),
                   frontier);
  }
  // Where a source was stopped says nothing of the times that it has yet to give.
  if (stop() != Resumption::Stop::None) return false;
  const int64_t time = event_time(frontier, rounds);
  return time != kBeforeAllTime && move_to(window_->pane_start(time - window_->lag.value_or(0)), frontier);
}

/// If the next run goes on with them. Beside a source that may never end, that would stall the windows.
bool WindowClock::waits_for_ended_splits() const {
  const auto is_finite = [&](size_t source) { return resumption_.finite_splits(source).has_value(); };
  return !sources_.empty() && std::ranges::all_of(component_.timing_sources, is_finite);
}

/// The time of the slowest split that counts. If all are idle or finished, nobody is waited for.
int64_t WindowClock::event_time(Frontier& frontier, const std::vector<Round>& rounds) const {
  int64_t fastest = kBeforeAllTime;
  for (const size_t source : sources_) {
    for (size_t split = 0; split < frontier.splits_of(source); ++split)
      fastest = std::max(fastest, frontier.time_of(source, split, rounds[source]));
  }
  if (fastest == kBeforeAllTime) return fastest;
  const bool ended_splits_count = waits_for_ended_splits();
  // One that has ended is idle if the others have gone on for that long.
  const int64_t least_awake = window_->idle ? fastest - to_milliseconds(*window_->idle) + 1 : kBeforeAllTime;
  int64_t slowest = fastest;
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Round& round = rounds[sources_[i]];
    const bool ended = round == kLastRound;
    size_t splits = round.silences ? round.silences->size() : 1;
    if (ended) splits = resumption_.finite_splits(component_.timing_sources[i]).value_or(0);
    for (size_t split = 0; split < splits; ++split) {
      const int64_t time = frontier.time_of(sources_[i], split, round);
      Duration silence = ended ? Source::kForever : Duration();
      if (round.silences) silence = (*round.silences)[split];
      const bool counts = silence == Source::kForever ? ended_splits_count && time >= least_awake
                                                      : silence < window_->idle.value_or(Source::kForever);
      if (counts) slowest = std::min(slowest, time);
    }
  }
  return slowest;
}

bool WindowClock::update_before_end(Frontier& frontier, Instant now) {
  now_ = now;
  return (is_behind() || waits_for_ended_splits()) && update(frontier, frontier.rounds(), now);
}

bool WindowClock::leaves_open_windows() const {
  return is_behind() && component_.keying() && (window_ || has_windowed_input_);
}

bool WindowClock::update_at_end(const Frontier& frontier, Instant last_sent) {
  if (!window_ || window_->length) return false;
  const int64_t last = window_->time ? frontier.times().latest : to_milliseconds(epoch_ + last_sent);
  return last != kBeforeAllTime && move_to(window_->pane_end(last), frontier);
}

int64_t WindowClock::last_open_end(const Frontier& frontier) const {
  if (!window_) return has_windowed_input_ ? frontier.furthest_closed() : kAfterAllTime;
  const int64_t last = window_->time ? frontier.times().latest : to_milliseconds(epoch_ + now_);
  return last == kBeforeAllTime ? last : window_->pane_start(last) + window_->length.value_or(window_->slide);
}

void WindowClock::save(ByteWriter& state) const {
  for (const int64_t time : {watermark_.closed, watermark_.earliest, first_start_}) state.put_int(time);
}

void WindowClock::restore(ByteReader& state) {
  for (int64_t* time : {&watermark_.closed, &watermark_.earliest, &first_start_}) *time = saved_time(state);
  ByteReader::require(!window_ || watermark_.closed != kAfterAllTime);
}

bool WindowClock::move_to(int64_t closed, const Frontier& frontier) {
  if (closed <= watermark_.closed) return false;
  watermark_ = {closed,
                window_ && !window_->time ? first_start_ : std::max(written_, frontier.times().earliest)};
  return true;
}

}  // namespace storm
