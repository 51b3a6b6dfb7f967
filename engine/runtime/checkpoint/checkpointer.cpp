#include "engine/runtime/checkpoint/checkpointer.h"

#include "engine/runtime/checkpoint/task_states.h"

namespace storm {

Checkpointer::Checkpointer(Environment& environment, Dataflow& dataflow, StateFolder* folder, Ledger* ledger,
                           std::optional<Duration> interval)
    : environment_(environment),
      dataflow_(dataflow),
      folder_(folder),
      ledger_(ledger),
      interval_(interval),
      commits_(environment, dataflow),
      recorder_(environment.plan, ledger),
      // The first is taken at once, since a source may not start from the same place twice.
      due_(interval ? Instant() : Instant::max()) {
  if (folder_ != nullptr) dataflow_.conduct(&Conductor::hold_last_end, Instant());
}

void Checkpointer::resume_commits() {
  if (folder_ == nullptr) resume_windows(dataflow_, commits_.resume());
}

Instant Checkpointer::next_step() const {
  return draining_ || given_up_ || writing_.valid() ? Instant::max() : due_;
}

bool Checkpointer::step(Driver& driver) {
  if (writing_.valid() &&
      (environment_.clock.is_virtual() || writing_.wait_for(Duration()) == std::future_status::ready)) {
    writer_.join();
    written_.lower();
    writing_.get();
    confirmed_at_ = raised_at_;
  }
  if (given_up_ || writing_.valid()) return true;
  bool goes_on = true;
  driver.act([&](Instant now) {
    if (!draining_) {
      environment_.at_last_checkpoint = stopping_ || dataflow_.conductor().awaits_last_barrier();
      draining_ = environment_.at_last_checkpoint || now >= due_;
      if (!draining_) return;
      raised_at_ = now;
      dataflow_.conduct(&Conductor::raise_barrier, now);
    } else if (dataflow_.conductor().at_barrier()) {
      save();
      if (!writing_.valid()) confirmed_at_ = raised_at_;
      const bool is_last = environment_.at_last_checkpoint;
      goes_on = !is_last || dataflow_.conductor().awaits_last_barrier();
      if (is_last && goes_on) dataflow_.conduct(&Conductor::let_all_end, now);
      if (goes_on) go_on(now);
    }
  });
  return goes_on;
}

void Checkpointer::go_on(Instant stopped_at) {
  const Instant now = environment_.clock.now();
  const Duration pause = now - stopped_at + Duration(environment_.preparing_time.exchange(0));
  draining_ = false;
  dataflow_.conduct(&Conductor::lift_barrier, now);
  due_ = interval_ ? next_barrier_due(raised_at_, now, pause, *interval_) : Instant::max();
  // The end has come while this one was under way.
  if (stopping_ || dataflow_.conductor().awaits_last_barrier()) due_ = now;
}

void Checkpointer::save() {
  const Tally tally = take_tally(environment_, dataflow_);
  if (folder_ == nullptr) {
    if (std::optional<Commit> commit =
            commits_.advance(commits_.positions(), holdings_of(environment_.plan, tally)))
      write_behind(std::nullopt, std::move(*commit));
    return;
  }
  std::optional<Checkpoint> checkpoint;
  if (recorder_.has_moved(tally)) {
    checkpoint = save_task_states(environment_, dataflow_);
    checkpoint->receipts = recorder_.seal(tally);
  }
  write_behind(std::move(checkpoint), commits_.of_checkpoint(commits_.positions()));
}

void Checkpointer::write_behind(std::optional<Checkpoint> checkpoint, Commit commit) {
  std::packaged_task<void()> write([this, checkpoint = std::move(checkpoint), commit = std::move(commit),
                                    sizes = environment_.sinks.sizes()]() mutable {
    // The run's own thread tells of an output that has failed.
    if (!environment_.sinks.await(sizes, checkpoint.has_value())) {
      if (ledger_ == nullptr) return;
      throw RunError(
          "an output has been closed or has failed, so no more rows can be committed exactly once");
    }
    if (checkpoint) {
      folder_->store(*checkpoint);
      recorder_.commit(*checkpoint);
    }
    checkpoint.reset();
    commit();
  });
  writing_ = write.get_future();
  writer_ = std::jthread([this, write = std::move(write)]() mutable {
    write();
    written_.raise();
  });
}

bool Checkpointer::stop_at_next() {
  stopping_ = folder_ != nullptr && !given_up_;
  return stopping_;
}

void Checkpointer::give_up(Driver& driver) {
  given_up_ = true;
  if (std::exchange(draining_, false))
    driver.act([&](Instant now) { dataflow_.conduct(&Conductor::lift_barrier, now); });
}

void Checkpointer::finish(bool complete) {
  if (writing_.valid()) writing_.get();
  if (!complete || (folder_ != nullptr && ledger_ == nullptr)) return;
  const Tally tally = take_tally(environment_, dataflow_);
  if (folder_ == nullptr) commits_.of_end(holdings_of(environment_.plan, tally))();
  recorder_.finish(tally, [&](const LogEntry& entry) { environment_.log(entry); });
}

}  // namespace storm
