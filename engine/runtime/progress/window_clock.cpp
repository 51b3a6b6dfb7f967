#include "engine/runtime/progress/window_clock.h"

#include <algorithm>

#include "engine/api/saved_time.h"

namespace storm {
namespace {

using Shape = WindowSpec::Shape;

/// How often the clock is looked at where it has no panes to go by.
constexpr std::chrono::milliseconds kClockStep(100);
constexpr Duration kPatienceWithStragglers = std::chrono::seconds(10);

const WindowSpec* window_of(const Component& component) {
  const std::optional<WindowSpec>& window = component.window();
  return window && !(component.combines_for && window->time) ? &*window : nullptr;
}

}  // namespace

WindowClock::WindowClock(const Plan& plan, size_t component, const Resumption& resumption, Duration epoch,
                         Duration began)
    : resumption_(resumption),
      index_(component),
      component_(plan.components[component]),
      window_(window_of(component_)),
      epoch_(epoch),
      first_start_(to_milliseconds(began)) {
  for (const size_t input : component_.inputs) {
    const Edge& edge = plan.edges[input];
    has_windowed_input_ = has_windowed_input_ || (plan.stream_of(edge).schema.windowed && !edge.signals);
  }
  if (window_ == nullptr || !window_->ends_together || component_.combines_for) return;
  spans_.emplace(*window_);
  // The clock leaves no gaps but those between runs.
  if (!window_->time) spans_->add({window_->pane_start(first_start_), kAfterAllTime / 2});
}

std::optional<Instant> WindowClock::alarm() const {
  if (silence_) return now_ + kClockStep;
  if (straggler_ && !straggler()) return straggling_since_ + kPatienceWithStragglers;
  if (window_ == nullptr || window_->time) return std::nullopt;
  if (!window_->has_panes()) return now_ + std::min(std::chrono::milliseconds(window_->length), kClockStep);
  return std::chrono::milliseconds(window_->pane_end(time_of_day(now_))) - epoch_;
}

Horizon WindowClock::input_horizon(const Frontier& frontier) const {
  return is_behind() ? frontier.horizon_even_if_ended() : frontier.horizon();
}

void WindowClock::update(Frontier& frontier, std::span<const Round> rounds, Instant now) {
  now_ = now;
  if (window_ == nullptr) {
    if (has_windowed_input_) target_ = input_horizon(frontier).closed;
  } else if (!window_->time) {
    // A combiner may still hold rows of a pane that the clock has left.
    target_ = std::min(window_->pane_start(time_of_day(now)), frontier.horizon(true).closed);
  } else if (stop() == Resumption::Stop::None) {
    const EventTime found = find_event_time(frontier, rounds);
    if (found.time != kBeforeAllTime) target_ = std::max(target_, window_->closed_at(found.time));
    if (found.time != kBeforeAllTime || found.slowest) event_time_ = found;
  } else {
    // Where a source was stopped says nothing of the times that it has yet to give.
    silence_.reset();
    straggler_.reset();
  }
}

/// That of the slowest input that counts. If all are idle or finished, nobody is waited for.
EventTime WindowClock::find_event_time(Frontier& frontier, std::span<const Round> rounds) {
  const Horizon horizon = frontier.horizon();
  if (window_->follows_input) return {horizon.starts == kAfterAllTime ? kBeforeAllTime : horizon.starts};
  if (!window_->lag || horizon.closed == kBeforeAllTime) return {kBeforeAllTime};
  const int64_t stamped = horizon.closed == kAfterAllTime ? kAfterAllTime : horizon.closed + 1;

  const SourceSurvey survey = survey_sources(component_, frontier, rounds, resumption_);
  watch_for_straggler(survey, stamped);
  if (survey.slowest || stamped != kAfterAllTime || !survey.any_idle) silence_.reset();
  if (stamped != kAfterAllTime && (!survey.slowest || stamped < survey.slowest->time)) return {stamped};
  const SourceSurvey::Split deciding = survey.slowest.value_or(survey.fastest);
  if (deciding.time > (mover_ ? mover_->time : kBeforeAllTime)) mover_ = deciding;
  if (survey.slowest) return {deciding.time, EventTime::Split{deciding.source, deciding.split}};
  return {survey.any_idle && window_->runs_on ? run_on(survey) : deciding.time};
}

int64_t WindowClock::run_on(const SourceSurvey& survey) {
  int64_t time = survey.fastest.time;
  // Where the clock has taken it that far, a time is no stray.
  if (time == kBeforeAllTime ||
      survey.unconfirmed <= target_ + *window_->lag + window_->slide + window_->leap)
    time = std::max(time, survey.unconfirmed);
  if (time == kBeforeAllTime) return time;
  if (!silence_) silence_ = {time, now_ - *window_->idle};
  return std::max(time, silence_->time + to_milliseconds(now_ - silence_->since));
}

void WindowClock::watch_for_straggler(const SourceSurvey& survey, int64_t stamped) {
  const int64_t others = std::min(survey.without_slowest, stamped);
  const bool holds_back = survey.slowest && others > survey.slowest->time &&
                          window_->closed_at(others) > std::max(target_, watermark_.closed);
  if (!holds_back || !straggler_ || straggler_->time != survey.slowest->time) straggling_since_ = now_;
  straggler_ = holds_back ? survey.slowest : std::nullopt;
}

std::optional<SourceSurvey::Split> WindowClock::straggler() const {
  return now_ >= straggling_since_ + kPatienceWithStragglers ? straggler_ : std::nullopt;
}

bool WindowClock::update_before_end(Frontier& frontier, Instant now) {
  now_ = now;
  if (!is_behind() && !waits_for_ended_splits(component_, resumption_)) return false;
  update(frontier, frontier.rounds(), now);
  return true;
}

void WindowClock::update_at_end(Instant last_sent) {
  if (!spans_ || spans_->all().empty()) return;
  target_ = window_->time ? spans_->all().rbegin()->second : window_->pane_end(time_of_day(last_sent));
}

bool WindowClock::step() {
  if (target_ <= watermark_.closed) return false;
  Watermark next =
      spans_ && window_->shape == Shape::Running ? next_running() : Watermark{target_, watermark_.earliest};
  if (next.closed <= watermark_.closed) return false;
  if (window_ != nullptr && !window_->time) next.earliest = first_start_;
  next.earliest = std::max(next.earliest, written_);
  watermark_ = next;
  return true;
}

Watermark WindowClock::next_running() {
  const std::map<int64_t, int64_t>& spans = spans_->all();
  const int64_t closed = watermark_.closed;
  if (spans.empty()) return {target_, watermark_.earliest, true};
  while (spans.size() > 1 && std::next(spans.begin())->first <= closed) spans_->drop_first();
  const auto [start, end] = *spans.begin();
  if (closed < start) return {std::min(target_, start), watermark_.earliest, true};
  const int64_t earliest = std::min(watermark_.earliest, start);
  if (closed < end) return {std::min(target_, end), earliest};
  // Until it is known to be long, a tuple may yet come that makes the gap a short one.
  if (!spans_->is_long_gap(end, target_)) return watermark_;
  return {spans.size() > 1 ? std::min(target_, std::next(spans.begin())->first) : target_, earliest, true};
}

bool WindowClock::leaves_open_windows() const {
  return is_behind() && (component_.keying() || window_ != nullptr) &&
         (window_ != nullptr || has_windowed_input_) && !component_.combines_for;
}

Horizon WindowClock::horizon(const Frontier& frontier) const {
  const int64_t closed = watermark_.closed;
  if (component_.is_timeless) return Horizon::before_all_time();
  const bool passes_windows =
      window_ != nullptr && window_->shape == Shape::Ordered && component_.streams().front().schema.windowed;
  if (window_ == nullptr || passes_windows) return input_horizon(frontier);
  if (closed == kBeforeAllTime) return Horizon::before_all_time();
  if (!window_->has_panes()) return {closed - 1, closed};
  if (window_->shape == Shape::Running) return {closed, kBeforeAllTime};
  return {closed, window_->start_of(window_->pane_end(closed))};
}

int64_t WindowClock::last_open_end(const Frontier& frontier, int64_t latest) const {
  if (!component_.window()) return has_windowed_input_ ? frontier.furthest_closed() : kAfterAllTime;
  const int64_t last = component_.window()->time ? latest : time_of_day(now_);
  return last == kBeforeAllTime ? last : component_.window()->last_end(last);
}

void WindowClock::save(ByteWriter& state) const {
  for (const int64_t time : {watermark_.closed, watermark_.earliest, first_start_}) state.put_int(time);
  if (spans_ && window_->time) spans_->save(state);
}

void WindowClock::restore(StateReader& state) {
  // Version 1 has only the least and the greatest time.
  const bool has_spans = state.version() > 1;
  const int64_t earliest = has_spans ? kAfterAllTime : saved_time(state);
  const int64_t latest = has_spans ? kBeforeAllTime : saved_time(state);
  for (int64_t* time : {&watermark_.closed, &watermark_.earliest, &first_start_}) *time = saved_time(state);
  ByteReader::require(window_ == nullptr || watermark_.closed != kAfterAllTime);
  if (!spans_) return;
  if (!window_->time) {
    ByteReader::require(first_start_ != kBeforeAllTime && first_start_ != kAfterAllTime);
    const int64_t stopped = std::max(watermark_.closed, first_start_);
    spans_->add({window_->pane_start(first_start_), window_->pane_end(stopped)});
  } else if (has_spans) {
    spans_->restore(state);
  } else if (earliest <= latest && earliest != kBeforeAllTime && latest != kAfterAllTime) {
    spans_->add({window_->pane_start(earliest), window_->pane_end(latest)});
  }
}

}  // namespace storm
