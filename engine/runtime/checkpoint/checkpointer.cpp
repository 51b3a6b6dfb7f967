#include "engine/runtime/checkpoint/checkpointer.h"

#include "engine/runtime/checkpoint/task_states.h"

namespace storm {
namespace {

/// State too large to save every interval is saved less often, so that a run works this many times as long as
/// it stands still.
constexpr int kWorkPerPause = 19;

}  // namespace

Checkpointer::Checkpointer(Environment& environment, Dataflow& dataflow, StateFolder* folder, Ledger* ledger,
                           std::optional<Duration> interval)
    : environment_(environment),
      dataflow_(dataflow),
      folder_(folder),
      ledger_(ledger),
      interval_(interval),
      commits_(environment, dataflow),
      // The first is taken at once, since a source may not start from the same place twice.
      due_(interval ? Instant() : Instant::max()) {
  if (folder_ != nullptr) dataflow_.hold_last_end();
}

void Checkpointer::resume_windows() {
  if (folder_ == nullptr) commits_.resume();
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
      environment_.at_last_checkpoint = stopping_ || dataflow_.awaits_last_barrier();
      draining_ = environment_.at_last_checkpoint || now >= due_;
      if (!draining_) return;
      raised_at_ = now;
      dataflow_.raise_barrier(now);
    } else if (dataflow_.at_barrier()) {
      save();
      if (!writing_.valid()) confirmed_at_ = raised_at_;
      const bool is_last = environment_.at_last_checkpoint;
      goes_on = !is_last || dataflow_.awaits_last_barrier();
      if (is_last && goes_on) dataflow_.let_all_end();
      if (goes_on) go_on(now);
    }
  });
  return goes_on;
}

void Checkpointer::go_on(Instant stopped_at) {
  const Instant now = environment_.clock.now();
  const Duration pause = now - stopped_at + Duration(environment_.preparing_time.exchange(0));
  draining_ = false;
  dataflow_.lift_barrier(now);
  // The time that the queues took to drain is part of the interval, but the spouts get half of it at least.
  due_ = interval_ ? std::max({raised_at_ + *interval_, now + *interval_ / 2, now + kWorkPerPause * pause})
                   : Instant::max();
  // The end has come while this one was under way.
  if (stopping_ || dataflow_.awaits_last_barrier()) due_ = now;
}

void Checkpointer::save() {
  if (folder_ != nullptr) {
    save_state();
  } else if (std::optional<Commit> commit = commits_.advance()) {
    write_behind(std::nullopt, std::move(*commit));
  }
}

void Checkpointer::save_state() {
  if (!has_moved()) return write_behind(std::nullopt, commits_.of_checkpoint());
  Checkpoint checkpoint = save_task_states(environment_, dataflow_);
  if (ledger_ != nullptr) {
    checkpoint.receipts = ledger_->seal(has_read());
    passed_at_last_checkpoint_ = count_passed_rows();
  }
  const bool is_sealed = checkpoint.receipts && checkpoint.receipts->own != checkpoint.receipts->before;
  write_behind(std::move(checkpoint), commits_.of_checkpoint(is_sealed ? ledger_ : nullptr));
}

bool Checkpointer::has_read() const {
  const std::vector<Component>& components = environment_.plan.components;
  for (size_t index = 0; index < components.size(); ++index) {
    for (size_t number = 0; components[index].is_spout() && number < components[index].tasks; ++number) {
      if (dataflow_.task(index, number).stats().emitted > 0) return true;
    }
  }
  return false;
}

uint64_t Checkpointer::count_passed_rows() const {
  const Plan& plan = environment_.plan;
  std::vector<bool> reaches_sink(plan.components.size());
  uint64_t rows = 0;
  for (size_t index = plan.components.size(); index-- > 0;) {
    const Component& component = plan.components[index];
    const std::optional<Keying>& keying = component.keying();
    if (keying && (keying->result == Keying::Result::Totals || keying->result == Keying::Result::Ranking))
      continue;
    reaches_sink[index] =
        component.destination.transaction || std::ranges::any_of(component.outputs, [&](size_t edge) {
          return static_cast<bool>(reaches_sink[plan.edges[edge].to]);
        });
    const bool holds_rows = keying || component.window();
    for (size_t task = 0; reaches_sink[index] && holds_rows && task < component.tasks; ++task)
      rows += dataflow_.task(index, task).stats().emitted;
  }
  return rows;
}

/// An idle run need not write the same state again and again.
bool Checkpointer::has_moved() {
  StateWriter seen;
  const std::vector<Component>& components = environment_.plan.components;
  for (size_t index = 0; index < components.size(); ++index) {
    for (size_t number = 0; number < components[index].tasks; ++number) {
      Task& task = dataflow_.task(index, number);
      if (components[index].is_spout()) task.save(seen);
      seen.put_count(task.stats().executed + task.stats().emitted);
    }
  }
  return std::exchange(last_seen_, seen.bytes()) != seen.bytes();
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
    if (checkpoint) folder_->store(*checkpoint);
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
  if (std::exchange(draining_, false)) driver.act([&](Instant now) { dataflow_.lift_barrier(now); });
}

void Checkpointer::finish(bool complete) {
  if (writing_.valid()) writing_.get();
  if (complete && folder_ == nullptr) commits_.of_end()();
  if (!complete || ledger_ == nullptr) return;
  if (ledger_->finish(count_passed_rows() > passed_at_last_checkpoint_ ? Ledger::Ending::Rows
                                                                       : Ledger::Ending::Totals))
    return;
  environment_.log(LogEntry::labelled(
      Severity::Note, "",
      "nothing new was read, so the final results that an earlier run has committed are not written again"));
}

}  // namespace storm
