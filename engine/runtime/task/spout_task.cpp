#include "engine/api/window_keeper.h"
#include "engine/runtime/progress/round_keeper.h"
#include "engine/runtime/task/task.h"
#include "engine/runtime/tracking/replayer.h"

namespace storm {
namespace {

/// Whether records of a spout can wait for the run's last checkpoint: that is sure to come without them, and
/// they do no harm behind it.
bool may_defer(const Plan& plan, size_t spout) {
  const std::vector<bool> reached = plan.downstream_of(spout);
  for (size_t index = 0; index < reached.size(); ++index) {
    const Component& other = plan.components[index];
    const bool ends =
        other.as_spout.lifetime == Lifetime::Files || other.as_spout.lifetime == Lifetime::Repeatable;
    if (other.is_spout() && (!ends || other.start_after == spout)) return false;
    if (reached[index] && (other.as_bolt.emits == Emits::Buffered || other.destination.transaction))
      return false;
  }
  return true;
}

class SpoutTask final : public Task {
 public:
  SpoutTask(Environment& environment, size_t component, size_t index)
      : Task(environment, component, index),
        source_(environment.sources[source_number()]),
        spout_(component_.as_spout.make(context_)) {
    if (component_.any_tracked && !component_.traits().acks_itself())
      replayer_.emplace(context_, component_.most_replays);
    if (environment.settings.saves_state)
      environment.resumption.add_saved(source_number(), spout_->finite_splits());
  }
  ~SpoutTask() override { life_.reset(); }

  void release() override { held_ = false; }
  void stop() override {
    if (!stopped_ && environment_.resumption.has(source_number()))
      environment_.resumption.note_stop(position_, spout_->window_keeper()->is_behind());
    stopped_ = true;
    spout_->stop();
    if (!started_ || !component_.any_tracked) life_ = Coroutine();
  }
  Spout* spout() override { return spout_.get(); }
  void stop_at(uint64_t barrier) override {
    if (!gives_deferred_) next_barrier_ = barrier;
  }
  void hold_end(bool held) override { holds_end_ = held; }
  bool awaits_end() const override { return at_end_; }
  uint64_t backlog(Instant now) const override { return spout_->backlog(now) + gated_rows_; }

 private:
  Coroutine live() override {
    while (held_) co_await Pause{Pause::Reason::Idle};
    while (!resumed_ && context_.now() < component_.start_delay)
      co_await Pause::until_time(component_.start_delay);
    started_ = true;
    if (holds_end_ && may_defer(environment_.plan, position_)) spout_->allow_deferring();
    co_await give(spout_->run(source_, out_));
    at_end_ = true;
    has_deferred_ = spout_->has_deferred();
    while (holds_end_ && !stopped_) co_await Pause{Pause::Reason::Idle};
    if (!has_deferred_ || stopped_) co_return;
    gives_deferred_ = true;
    next_barrier_ = barrier();
    co_await give(spout_->run_deferred(source_, out_));
  }

  Coroutine give(Coroutine giving) {
    return replayer_ ? run_tracked(std::move(giving), *replayer_) : std::move(giving);
  }

  void save_work(StateWriter& state) override {
    state.put_flag(started_ || resumed_);
    spout_->save(state);
  }

  void restore_work(StateReader& state, bool ended) override {
    resumed_ = state.flag() || resumed_;
    held_ = held_ && !resumed_;
    spout_->restore(state, ended);
  }

  /// Resumes the operator only when all that it has given is on its way.
  Coroutine run_tracked(Coroutine giving, Replayer& replayer) {
    while (true) {
      const bool given_all = giving.done();
      pass_through(replayer);
      exhausted_ = given_all && !replayer.first_unsent();
      if (exhausted_ && replayer.done()) co_return;
      gated_ = replayer.first_unsent() || (next_barrier_ != barrier() && !replayer.done());
      // Not inside the co_await, where GCC 12 evaluates both arms.
      const Pause pause = given_all || gated_ ? Pause{Pause::Reason::Idle} : giving.pause();
      co_await pause;
      if (stopped_) {
        giving = Coroutine();
        // Its read position is already past them.
        if (!component_.traits().commits()) replayer.drop_unsent();
      } else if (!given_all && !gated_) {
        giving.resume();
      }
    }
  }

  void pass_through(Replayer& replayer) {
    // The last stream is `errors`, which is not tracked.
    for (size_t stream = 0; stream + 1 < out_.stream_count(); ++stream) {
      if (out_.stream(stream).size() > 0) replayer.add(stream, out_.stream(stream).take());
    }
    replayer.settle();
    while (const std::optional<Replayer::Parcel> parcel = replayer.next()) send(parcel->stream, parcel->rows);
    gated_rows_ = replayer.unsent_rows();
  }

  /// The records whose rows have all been sent.
  uint64_t records_sent() const {
    const std::optional<uint64_t> unsent = replayer_ ? replayer_->first_unsent() : std::nullopt;
    return unsent ? *unsent - 1 : source_.taken();
  }

  Marker progress(bool idle) override {
    Marker marker{.barrier = !replayer_ || replayer_->done() ? next_barrier_ : barrier(),
                  .exhausted = at_end_ || exhausted_ || spout_->exhausted()};
    if (component_.watched_sources.empty()) return marker;
    const Round& round = rounds_.update(records_sent(), idle && !gated_ && !has_deferred_, context_.now());

    // Nothing of the spout's other tasks comes this way.
    marker.rounds.assign(component_.tasks, kLastRound);
    if (!at_end_ || has_deferred_) marker.rounds[context_.task_index()] = round;
    return marker;
  }

  std::optional<Instant> next_progress() const override { return rounds_.next_change(); }

  Source& source_;
  RoundKeeper rounds_{source_, component_.idle_periods};
  std::unique_ptr<Spout> spout_;
  std::optional<Replayer> replayer_;
  bool held_ = component_.start_after.has_value();
  /// The rows that wait for the pending limit, for `backlog`.
  std::atomic<uint64_t> gated_rows_ = 0;
  bool started_ = false;
  /// It had started in an earlier run.
  bool resumed_ = false;
  bool stopped_ = false;
  bool holds_end_ = false;
  bool at_end_ = false;
  /// Windows wait for deferred records. While they are given, it stops at no barrier, so none is saved as
  /// read unless the run goes on without the spout.
  bool has_deferred_ = false;
  bool gives_deferred_ = false;
  uint64_t next_barrier_ = 0;
  /// Of a spout with a replayer: it waits for the pending limit or a barrier; all rows have been sent once.
  bool gated_ = false;
  bool exhausted_ = false;
};

}  // namespace

std::unique_ptr<Task> make_spout_task(Environment& environment, size_t component, size_t index) {
  return std::make_unique<SpoutTask>(environment, component, index);
}

}  // namespace storm
