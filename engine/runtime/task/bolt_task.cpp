#include <algorithm>
#include <deque>
#include <set>

#include "engine/runtime/progress/window_clock.h"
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
        windows_(environment.plan, component, environment.resumption, environment.clock.epoch(),
                 environment.began),
        emits_windows_(std::ranges::any_of(component_.streams(),
                                           [](const StreamSpec& stream) { return stream.schema.windowed; })),
        progress_{.rounds = frontier_.rounds()},
        next_tick_(component_.tick),
        bolt_(component_.as_bolt.make(context_)) {}
  ~BoltTask() override { life_.reset(); }

  void receive(std::vector<Message>&& messages, Instant until) override {
    received_ = std::move(messages);
    received_at_ = until;
  }

  void flush_next() override { flush_asked_ = true; }

  std::optional<Holding> holding() const override {
    if (windows_at_end_) return windows_at_end_;
    const int64_t closed = windows_.watermark().closed;
    if (!has_ended() && bolt_->holds_rows()) return Holding{windows_.last_open_end(frontier_), closed};
    return has_own_windows() ? std::optional(Holding{closed, closed}) : std::nullopt;
  }

  void resume(const WrittenWindows& written) override {
    const auto own = written.find(component_.id);
    if (own == written.end() || !component_.window()) return;
    windows_.resume(own->second);
    bolt_->resume(own->second);
  }

 private:
  Coroutine live() override {
    // Of a restored task: the operator learns again which windows have closed.
    if (windows_.watermark().closed != kBeforeAllTime) co_await close_windows();
    while (true) {
      co_await Pause{.reason = Pause::Reason::Input,
                     .until = earlier(bolt_->alarm(), earlier(next_tick_, windows_.alarm())),
                     .readable = bolt_->awaited()};
      for (Message& message : received_) co_await take(std::move(message));
      if (frontier_.ended()) break;
      co_await catch_up();
    }
    if (windows_.update_before_end(frontier_, received_at_)) co_await close_windows();
    if (emits_windows_) progress_.closed = windows_.watermark().closed;
    if (windows_.leaves_open_windows()) {
      leave_open_windows();
      co_return;
    }
    if (has_own_windows()) windows_at_end_ = holding();
    if (windows_.update_at_end(frontier_, last_marker_at_)) co_await close_windows();
    co_await flood_watch_.watch(bolt_->finish(out_));
    if (component_.combines_for) progress_.times = frontier_.times();
  }

  Coroutine close_windows() { return flood_watch_.watch(bolt_->advance(windows_.watermark(), out_)); }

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
      if (frontier_.note(message) && ended_inputs_.insert(message.input).second)
        co_await flood_watch_.watch(bolt_->input_ended(message.input, out_));
      co_return;
    }
    const Rows rows(message.rows, message.input, message.sent, message.sender);
    const size_t step =
        cost_ == Duration() ? rows.size() : std::max<size_t>(1, static_cast<size_t>(kLongestCharge / cost_));
    for (size_t done = 0; done < rows.size(); done += step) {
      co_await (charged_ >= kLongestCharge ? Pause::yield() : out_.room());
      const Rows part = rows.part(done, step);
      count(part, message.remote);
      co_await bolt_->process(part, out_);
    }
    if (message.trees.empty()) co_return;
    context_.tracker().release(message);
    if (!component_.traits().acks_itself()) stats_.acked += rows.size();
  }

  void count(const Rows& rows, bool remote) {
    stats_.executed += rows.size();
    stats_.remote += remote ? rows.size() : 0;
    stats_.queue_wait_s +=
        to_seconds(context_.now() + charged_ - rows.arrived()) * static_cast<double>(rows.size());
    charged_ += cost_ * static_cast<int64_t>(rows.size());
  }

  /// Does what time and the markers call for, and only then moves on what the receivers are told.
  Coroutine catch_up() {
    const std::optional<Instant> alarm = bolt_->alarm();
    if (frontier_.exhausted() && !std::exchange(exhausted_, true)) bolt_->input_exhausted();
    if ((alarm && *alarm <= context_.now()) || bolt_->awaited()) co_await bolt_->wake(out_);
    if (tick_is_due()) co_await bolt_->tick(out_);
    std::vector<Round> rounds = frontier_.rounds();
    if (windows_.update(frontier_, rounds, received_at_)) co_await close_windows();
    if (std::exchange(flush_asked_, false) || frontier_.barrier() > barrier_) {
      co_await bolt_->flush(out_);
      barrier_ = std::max(barrier_, frontier_.barrier());
    }
    Marker reached{.rounds = std::move(rounds), .exhausted = exhausted_};
    if (emits_windows_) reached.closed = windows_.watermark().closed;
    if (component_.combines_for) reached.times = frontier_.times();
    pass_on_when_settled(std::move(reached));
  }

  void pass_on_when_settled(Marker reached) {
    const uint64_t settled = stats_.executed - bolt_->unsettled_rows();
    if (!waiting_.empty() && waiting_.back().rows == stats_.executed) waiting_.pop_back();
    if (waiting_.empty() || waiting_.back().marker != reached)
      waiting_.push_back({stats_.executed, std::move(reached)});
    for (; !waiting_.empty() && waiting_.front().rows <= settled; waiting_.pop_front())
      progress_ = std::move(waiting_.front().marker);
  }

  /// Ticks that a busy task missed are not made up for.
  bool tick_is_due() {
    if (!next_tick_ || *next_tick_ > context_.now()) return false;
    next_tick_ = (context_.now() / *component_.tick + 1) * *component_.tick;
    return true;
  }

  Marker progress(bool /*idle*/) override {
    progress_.barrier = barrier_;
    return progress_;
  }

  void save_work(StateWriter& state) override {
    state.put_count(ended_inputs_.size());
    for (const size_t input : ended_inputs_) state.put_count(input);
    frontier_.save(state);
    windows_.save(state);
    bolt_->save(state);
  }

  void restore_work(StateReader& state) override {
    for (size_t inputs = state.length(); inputs > 0; --inputs) ended_inputs_.insert(state.count());
    frontier_.restore(state);
    windows_.restore(state);
    bolt_->restore(state);
  }

  /// Progress that may be told once so many rows are settled.
  struct Waiting {
    uint64_t rows;
    Marker marker;
  };

  Frontier frontier_;
  WindowClock windows_;
  std::optional<Holding> windows_at_end_;
  bool emits_windows_;
  Marker progress_;
  std::deque<Waiting> waiting_;
  uint64_t barrier_ = 0;
  bool flush_asked_ = false;
  /// Those of an earlier run too, whose senders end once more.
  std::set<size_t> ended_inputs_;
  bool exhausted_ = false;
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
