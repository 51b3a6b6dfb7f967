#include "engine/runtime/checkpoint/checkpointer.h"

#include "engine/runtime/checkpoint/snapshot.h"

namespace storm {
namespace {

/// State too large to save every interval is saved less often, so that a run works this many times as long as
/// it stands still.
constexpr int kWorkPerPause = 19;

}  // namespace

Checkpointer::Checkpointer(Environment& environment, Dataflow& dataflow, StateFolder* folder,
                           std::optional<Duration> interval)
    : environment_(environment),
      dataflow_(dataflow),
      folder_(folder),
      interval_(interval),
      pending_(environment.plan, dataflow),
      due_(interval.value_or(Instant::max())) {
  if (folder_ != nullptr) dataflow_.hold_last_end();
}

Instant Checkpointer::next_step() const {
  return draining_ || given_up_ || writing_.valid() ? Instant::max() : due_;
}

bool Checkpointer::step(Host& host) {
  if (writing_.valid() && (written_.lower() || environment_.clock.is_virtual())) writing_.get();
  bool goes_on = true;
  host.act([&](Instant now) {
    if (draining_ && dataflow_.at_barrier()) {
      draining_ = false;
      // Where all spouts had ended or were let end before, the last checkpoint is the one to go on from.
      if (dataflow_.has_live_spouts()) save();
      goes_on = !stopping_ || !dataflow_.has_live_spouts() || dataflow_.awaits_last_barrier();
      if (!goes_on) return;
      const Instant saved = environment_.clock.now();
      dataflow_.lift_barrier(saved);
      if (interval_) due_ = saved + std::max(*interval_, kWorkPerPause * (saved - now));
    } else if (!draining_ && !given_up_ && !writing_.valid()) {
      given_up_ = !dataflow_.has_live_spouts();
      draining_ = !given_up_ && (stopping_ || now >= due_ || dataflow_.awaits_last_barrier());
      if (draining_) dataflow_.raise_barrier(now);
    }
  });
  return goes_on;
}

void Checkpointer::save() {
  ReadPositions positions(environment_.plan, dataflow_);
  if (folder_ == nullptr) {
    if (auto written = pending_.advance(std::move(positions))) write_behind({}, std::move(*written));
  } else if (has_moved()) {
    write_behind(take_snapshot(environment_, dataflow_, environment_.sinks.file_lengths()), std::move(positions));
  }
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

void Checkpointer::write_behind(std::optional<Checkpoint> checkpoint, ReadPositions positions) {
  writing_ = std::async(std::launch::async, [this, checkpoint = std::move(checkpoint),
                                             positions = std::move(positions),
                                             outputs = environment_.sinks.mark()]() mutable {
    const std::unique_ptr<const Event, void (*)(const Event*)> on_return(&written_,
                                                                         [](const Event* event) { event->raise(); });
    // The run's own thread tells of an output that has failed.
    if (!environment_.sinks.sync(outputs)) return;
    if (checkpoint) folder_->store(*checkpoint);
    checkpoint.reset();
    positions.commit();
  });
}

bool Checkpointer::stop_at_next() {
  stopping_ = folder_ != nullptr && !given_up_;
  return stopping_;
}

void Checkpointer::give_up(Host& host) {
  given_up_ = true;
  if (std::exchange(draining_, false)) host.act([&](Instant now) { dataflow_.lift_barrier(now); });
}

void Checkpointer::finish(bool complete) {
  if (writing_.valid()) writing_.get();
  if (complete && folder_ == nullptr) ReadPositions(environment_.plan, dataflow_).commit();
}

}  // namespace storm
