#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "engine/runtime/progress/round_keeper.h"
#include "engine/runtime/progress/source_order.h"
#include "engine/runtime/progress/window_clock.h"
#include "engine/runtime/task/late_tuples.h"
#include "engine/runtime/task/task.h"

namespace storm {
namespace {

/// On a virtual clock, what a task emits leaves at the end of its turn, so turns are kept about this short.
constexpr Duration kLongestCharge = std::chrono::milliseconds(2);

class BoltTask final : public Task {
 public:
  BoltTask(Environment& environment, size_t component, size_t index)
      : Task(environment, component, index),
        frontier_(environment.plan, component_),
        order_(environment.plan, component_, environment.acker, component_.as_bolt.needs_order),
        windows_(environment.plan, component, environment.resumption, environment.clock.epoch(),
                 environment.began),
        progress_{.rounds = frontier_.rounds()},
        next_tick_(component_.tick),
        bolt_(component_.as_bolt.make(context_)) {
    if (component_.window() && component_.window()->time)
      late_.emplace(environment, component_, windows_, context_);
    if (component_.is_source) own_rounds_.emplace(own_source(), component_.idle_periods);
    for (const size_t input : component_.inputs) {
      const Edge& edge = environment.plan.edges[input];
      record_columns_.resize(std::max(record_columns_.size(), edge.input + 1));
      record_columns_[edge.input] = environment.plan.stream_of(edge).schema.record();
    }
  }

  ~BoltTask() override { life_.reset(); }

  void receive(std::vector<Message>&& messages, Instant until) override {
    received_ = std::move(messages);
    received_at_ = until;
  }

  Bolt* bolt() override { return bolt_.get(); }

  std::optional<Holding> holding() const override {
    if (windows_at_end_) return windows_at_end_;
    const int64_t closed = windows_.watermark().closed;
    if (!has_ended() && bolt_->holds_rows()) {
      return Holding{windows_.last_open_end(frontier_, late_ ? late_->latest() : kBeforeAllTime), closed,
                     closed == kBeforeAllTime ? closed : bolt_->settled(closed)};
    }

    return has_own_windows() ? std::optional(Holding{closed, closed}) : std::nullopt;
  }

  void resume(const WrittenWindows& written) override {
    const auto own = written.find(component_.id);
    if (own == written.end() || !late_) return;
    windows_.resume(own->second);
    late_->resume(own->second);
    if (has_own_windows()) bolt_->resume(own->second);
  }

 private:
  Coroutine live() override {
    // Of a restored task: the operator learns again which windows have closed.
    if (windows_.watermark().closed != kBeforeAllTime) co_await advance();
    while (true) {
      co_await Pause{.reason = Pause::Reason::Input,
                     .until = earlier(bolt_->alarm(), earlier(next_tick_, windows_.alarm())),
                     .readable = bolt_->awaited()};
      for (Message& message : received_) co_await take(std::move(message));
      std::vector<Round> rounds = frontier_.rounds();
      co_await take_ordered(rounds);
      if (frontier_.ended()) break;
      co_await catch_up(std::move(rounds));
    }
    if (windows_.update_before_end(frontier_, received_at_)) {
      co_await close_windows();
      // Ended inputs bound nothing, but `finish` may yet emit rows of any time.
      if (const Horizon reached = horizon(); reached.closed != kAfterAllTime) progress_.horizon = reached;
    }
    if (windows_.leaves_open_windows()) {
      leave_open_windows();
      co_return;
    }
    if (has_own_windows()) windows_at_end_ = holding();
    if (environment_.partial_windows.is_input_cut_short()) co_await close_whole_windows();
    windows_.update_at_end(last_marker_at_);
    co_await close_windows();
    co_await flood_watch_.watch(bolt_->finish(out_));
  }

  Coroutine advance() { return flood_watch_.watch(bolt_->advance(windows_.watermark(), out_)); }

  Coroutine close_windows() {
    while (windows_.step()) co_await advance();
  }

  /// Whatever windows close after these are partial.
  Coroutine close_whole_windows() {
    if (!has_own_windows() || component_.window()->shape == WindowSpec::Shape::Ordered) co_return;
    // By now a pane of the clock may have ended, but its input did before.
    if (!component_.window()->time) windows_.update(frontier_, frontier_.rounds(), last_marker_at_);
    co_await close_windows();
    co_await Pause::yield();
    cuts_windows_short_ = true;
  }

  Horizon horizon() const { return windows_.horizon(frontier_).lesser(bolt_->held()); }
  Source& own_source() const { return environment_.sources[source_number()]; }

  bool has_own_windows() const { return component_.window() && !component_.combines_for; }

  void leave_open_windows() {
    if (!has_own_windows()) return;
    windows_at_end_ = {kAfterAllTime, kBeforeAllTime};
    if (bolt_->holds_rows())
      context_.note("behind",
                    "stopped before it had caught up, so it leaves its open windows to the next run");
  }

  Coroutine take(Message message) {
    if (message.marker) {
      last_marker_at_ = std::max(last_marker_at_, message.sent);
      if (frontier_.note(message) && message.input != component_.verdict_input)
        ending_inputs_.push_back(message.input);
      return end_inputs();
    }
    if (message.input == component_.verdict_input) {
      take_verdicts(Rows(message.rows, 0));
    } else if (component_.ordered_sources.empty()) {
      const size_t tracked_rows = message.trees.empty() ? 0 : message.rows.size;
      return process({std::move(message), tracked_rows});
    } else {
      order_.add(std::move(message));
    }
    return {};
  }

  void take_verdicts(const Rows& verdicts) {
    for (size_t row = 0; row < verdicts.size(); ++row) {
      const int64_t first = verdicts.column(1)[row].as_int();
      const Value& second = verdicts.column(2)[row];
      if (static_cast<TimeVerdict>(verdicts.column(0)[row].as_int()) == TimeVerdict::Late) {
        late_->add_verdict(verdicts.origin(row), first, second);
      } else if (has_own_windows()) {
        windows_.add_span({first, second.as_int()});
      }
    }
  }

  /// At a barrier nothing more can come, whatever the rounds say.
  Coroutine take_ordered(const std::vector<Round>& rounds) {
    std::vector<Round> due = rounds;
    if (frontier_.barrier() > barrier_) std::ranges::fill(due, kLastRound);
    while (std::optional<SourceOrder::Delivery> delivery = order_.next(due))
      co_await process(std::move(*delivery));
    if (late_) late_->forget(due);
    co_await end_inputs();
  }

  Coroutine end_inputs() {
    for (; order_.empty() && !ending_inputs_.empty(); ending_inputs_.pop_front()) {
      if (ended_inputs_.insert(ending_inputs_.front()).second)
        co_await flood_watch_.watch(bolt_->input_ended(ending_inputs_.front(), out_));
    }
  }

  Coroutine process(SourceOrder::Delivery delivery) {
    const Message& message = delivery.message;
    Rows rows(message.rows, message.input, message.sent, message.sender);
    rows.set_record_column(record_columns_[message.input]);
    const size_t step =
        cost_ == Duration() ? rows.size() : std::max<size_t>(1, static_cast<size_t>(kLongestCharge / cost_));
    for (size_t done = 0; done < rows.size();) {
      co_await (charged_ >= kLongestCharge ? Pause::yield() : out_.room());
      const Rows rest = rows.part(done, step);
      const size_t timely = late_ ? late_->count_timely(rest) : rest.size();
      const Rows part = rest.part(0, timely + 1);
      count(part, message.remote);
      done += part.size();
      if (timely > 0) co_await bolt_->process(part.part(0, timely), out_);
      processed_ += timely;
      if (timely < part.size()) late_->set_aside(part.part(timely, 1), out_);
    }
    context_.tracker().release(message);
    if (!component_.traits().acks_itself()) stats_.acked += delivery.tracked_rows;
  }

  void count(const Rows& rows, bool remote) {
    stats_.executed += rows.size();
    stats_.remote += remote ? rows.size() : 0;
    stats_.queue_wait_s +=
        to_seconds(context_.now() + charged_ - rows.arrived()) * static_cast<double>(rows.size());
    charged_ += cost_ * static_cast<int64_t>(rows.size());
  }

  /// Does what time and the markers call for, and only then moves on what the receivers are told.
  Coroutine catch_up(std::vector<Round> rounds) {
    const std::optional<Instant> alarm = bolt_->alarm();
    if (frontier_.exhausted() && order_.empty() && !std::exchange(exhausted_, true)) bolt_->input_exhausted();
    if ((alarm && *alarm <= context_.now()) || bolt_->awaited()) co_await bolt_->wake(out_);
    if (tick_is_due()) co_await bolt_->tick(out_);

    windows_.update(frontier_, rounds, received_at_);
    stats_.event_time = windows_.event_time();
    closing_ = true;
    co_await close_windows();
    closing_ = false;
    if (const std::optional<SourceSurvey::Split> straggler = windows_.straggler()) name_straggler(*straggler);

    if (frontier_.barrier() > barrier_) {
      co_await bolt_->flush(out_);
      if (context_.settings().saves_state) prepare_to_save();
      barrier_ = frontier_.barrier();
    }

    const Marker reached{.rounds = std::move(rounds), .horizon = horizon(), .exhausted = exhausted_};
    if (!waiting_.empty() && waiting_.back().rows == processed_) waiting_.pop_back();
    if (waiting_.empty() || waiting_.back().marker != reached) waiting_.push_back({processed_, reached});
  }

  void name_straggler(const SourceSurvey::Split& split) {
    context_.note(
        "straggler",
        fmt::format("{} alone has held time back for 10 s; with \"idle\", a silent source is not waited for",
                    environment_.sources[split.source].name_of(split.split)));
  }

  void prepare_to_save() {
    const Duration start = thread_time();
    bolt_->prepare_to_save();
    environment_.preparing_time += (thread_time() - start).count();
  }

  /// Ticks that a busy task missed are not made up for.
  bool tick_is_due() {
    if (!next_tick_ || *next_tick_ > context_.now()) return false;
    next_tick_ = (context_.now() / *component_.tick + 1) * *component_.tick;
    return true;
  }

  Marker progress(bool /*idle*/) override {
    // While `process` is paused, some of the unsettled rows are not among those.
    const uint64_t settled = processed_ - std::min(processed_, bolt_->unsettled_rows());
    for (; !has_ended() && !waiting_.empty() && waiting_.front().rows <= settled; waiting_.pop_front())
      progress_ = std::move(waiting_.front().marker);
    if (closing_) progress_.horizon = progress_.horizon.greater(bolt_->advanced().lesser(horizon()));
    progress_.barrier = barrier_;
    if (own_rounds_) {
      progress_.rounds[watched_index(component_, source_number())] =
          own_rounds_->update(own_source().taken(), true, context_.now());
    }
    return progress_;
  }

  std::optional<Instant> next_progress() const override {
    return own_rounds_ ? own_rounds_->next_change() : std::nullopt;
  }

  void number_rows(Emitter& stream) override {
    if (!own_rounds_) return;
    for (Origin& origin : stream.origins()) {
      if (!origin.known() && !origin.is_stamped()) origin = own_source().take();
    }
  }

  void note_sent(size_t stream, const Rows& rows) override {
    if (cuts_windows_short_ && component_.streams()[stream].schema.windowed)
      environment_.partial_windows.add(component_.id, rows);
  }

  void save_work(StateWriter& state) override {
    state.put_count(ended_inputs_.size());
    for (const size_t input : ended_inputs_) state.put_count(input);

    windows_.save(state);
    bolt_->save(state);
  }

  void restore_work(StateReader& state, bool /*ended*/) override {
    for (size_t inputs = state.length(); inputs > 0; --inputs) ended_inputs_.insert(state.count());

    windows_.restore(state);
    bolt_->restore(state);
  }

  /// Progress that may be told once so many rows are settled.
  struct Waiting {
    uint64_t rows;
    Marker marker;
  };

  Frontier frontier_;
  SourceOrder order_;
  WindowClock windows_;
  /// If it goes by a `time`.
  std::optional<LateTuples> late_;
  /// If it is a source.
  std::optional<RoundKeeper> own_rounds_;
  /// By input.
  std::vector<std::optional<size_t>> record_columns_;
  std::optional<Holding> windows_at_end_;

  Marker progress_;
  /// The rows of the calls of `process` that have returned.
  uint64_t processed_ = 0;
  std::deque<Waiting> waiting_;
  uint64_t barrier_ = 0;
  /// Those that have ended, while some rows may still wait for their round.
  std::deque<size_t> ending_inputs_;
  /// Those of an earlier run too, whose senders end once more.
  std::set<size_t> ended_inputs_;
  bool exhausted_ = false;
  /// While the input flows.
  bool closing_ = false;
  bool cuts_windows_short_ = false;
  std::optional<Instant> next_tick_;
  std::vector<Message> received_;
  Instant received_at_{};
  Instant last_marker_at_{};
  std::unique_ptr<Bolt> bolt_;
};

}  // namespace

std::unique_ptr<Task> make_bolt_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<BoltTask>(environment, component, index);
}

}  // namespace storm
