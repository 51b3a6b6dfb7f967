#include "engine/runtime/window_clock.h"

#include <algorithm>

#include "engine/api/saved_time.h"

namespace storm {

WindowClock::WindowClock(const Plan& plan, const Component& component, Duration epoch, Duration began)
    : window_(component.blueprint.window), epoch_(epoch), first_start_(to_milliseconds(began)) {
  for (const size_t input : component.inputs) {
    const Edge& edge = plan.edges[input];
    has_windowed_input_ = has_windowed_input_ || (plan.stream_of(edge).schema.windowed && !edge.signals);
  }
  const std::vector<size_t>& watched = component.watched_sources;
  for (const size_t source : component.timing_sources) {
    sources_.push_back(static_cast<size_t>(std::ranges::lower_bound(watched, source) - watched.begin()));
  }
}

std::optional<Instant> WindowClock::alarm() const {
  if (!window_ || window_->time) return std::nullopt;
  return std::chrono::milliseconds(window_->pane_end(to_milliseconds(epoch_ + now_))) - epoch_;
}

bool WindowClock::update(Frontier& frontier, const std::vector<Round>& rounds, Instant now) {
  now_ = now;
  if (!window_) return has_windowed_input_ && move_to(frontier.closed(false), frontier);
  if (!window_->time) {
    // A combiner may still hold rows of a pane that the clock has left.
    return move_to(std::min(window_->pane_start(to_milliseconds(epoch_ + now)), frontier.closed(true)),
                   frontier);
  }
  const int64_t time = event_time(frontier, rounds);
  return time != kBeforeAllTime && move_to(window_->pane_start(time - window_->lag.value_or(0)), frontier);
}

/// The time of the slowest lane that counts. If all are idle or finished, nobody is waited for.
int64_t WindowClock::event_time(Frontier& frontier, const std::vector<Round>& rounds) const {
  int64_t slowest = kAfterAllTime;
  int64_t fastest = kBeforeAllTime;
  for (const size_t source : sources_) {
    const Round& round = rounds[source];
    for (size_t lane = 0; lane < frontier.lanes_of(source); ++lane)
      fastest = std::max(fastest, frontier.time_of(source, lane, round));
    if (round == kLastRound) continue;
    for (size_t lane = 0; lane < (round.silences ? round.silences->size() : 1); ++lane) {
      if (!round.silences || (*round.silences)[lane] < window_->idle.value_or(Source::kForever))
        slowest = std::min(slowest, frontier.time_of(source, lane, round));
    }
  }
  return std::min(slowest, fastest);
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
  watermark_ = {closed, window_ && !window_->time ? first_start_ : frontier.times().earliest};
  return true;
}

}  // namespace storm
