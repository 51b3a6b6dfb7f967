#include "engine/cluster/coordinator.h"

#include <algorithm>

#include "engine/base/text.h"

namespace storm::cluster {

Coordinator::Coordinator(const ProcessContext& process, std::optional<Links>& links, StatsTable stats_table)
    : process_(process), links_(links), stats_table_(std::move(stats_table)) {}

void Coordinator::take_frame(const Frame& frame) {
  if (frame.kind == FrameKind::Printed) dispatch_.note_printed();
  if (frame.kind == FrameKind::Mirrored) archive_.note_mirrored(frame.body);
  if (frame.kind == FrameKind::Question) process_.worker.answer(status().json());
  if (frame.kind == FrameKind::Activated) failure_.reset();
}

void Coordinator::take_letter(size_t member, LetterKind kind, ByteReader in) try {
  if (kind == LetterKind::Output) return dispatch_.add(Delivery::read(in), member, links_->epoch());
  if (!epoch_ || links_->epoch() != roll_call_.epoch() || failure_) return;
  if (kind == LetterKind::Failed) throw RunError(std::string(in.bytes()));
  epoch_->take_letter(member, kind, in);
} catch (const RunError& error) {
  failure_ = error.what();
}

void Coordinator::step() {
  if (!life_.done()) life_.resume();
  life_.done();  // Throws what it threw.
  dispatch_.step(links_ ? &*links_ : nullptr);
}

Coroutine Coordinator::live() {
  while (true) {
    try {
      co_await archive_.open();
      if (!archive_.journal().is_finished) co_await run_epoch();
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
    epoch_.reset();
    if (failure_) {
      co_await await_activation();
    } else if (archive_.journal().is_finished) {
      break;
    }
  }
  is_finished_ = true;
  while (!roll_call_.is_complete()) co_await Pause::yield();
  dispatch_.sum_up(summary());
}

/// Until the run has ended or failed, or the epoch is over.
Coroutine Coordinator::run_epoch() {
  while (!roll_call_.is_complete() || !is_active_.value_or(false)) co_await Pause::yield();
  const uint64_t number = roll_call_.epoch();
  const auto log = [this](const LogEntry& entry) { dispatch_.log(entry); };
  epoch_.emplace(process_, *links_, archive_, Epoch::Terms{follows_failure_, log});
  const Coroutine run = epoch_->run();
  while (!run.done()) {
    co_await Pause::yield();
    if ((failure_ || roll_call_.epoch() != number) && !epoch_->is_storing()) co_return;
    epoch_->set_active(*is_active_);
    run.resume();
    follows_failure_ = follows_failure_ && !epoch_->has_started();
    note_trouble();
  }
}

void Coordinator::note_trouble() {
  const std::string& trouble = epoch_->trouble();
  if (std::exchange(reported_trouble_, trouble) == trouble || trouble.empty()) return;
  process_.worker.report_error(trouble);
  dispatch_.log(LogEntry::labelled(Severity::Warning, "", trouble));
}

Coroutine Coordinator::await_activation() {
  roll_call_.begin_epoch();
  do co_await Pause::yield();
  while (!dispatch_.is_idle());
  process_.worker.fail_run(*failure_);
  while (failure_) co_await Pause::yield();
  follows_failure_ = true;
}

Summary Coordinator::summary() {
  const Tally tally = roll_call_.tally();
  const std::vector<Journal::Entry>& entries = archive_.journal().entries;
  Journal::Entry latest = epoch_            ? epoch_->progress(tally)
                          : entries.empty() ? Journal::Entry()
                                            : entries.back();
  latest.counts.resize(tally.size());
  return {latest.elapsed, std::move(latest.counts), roll_call_.workers()};
}

Status Coordinator::status() {
  Status status{.warnings = {dispatch_.warnings().begin(), dispatch_.warnings().end()}};
  if (archive_.last_stored() > Duration()) status.checkpoint = archive_.last_stored();
  if (epoch_) status.checkpoint_error = epoch_->trouble();
  const std::vector<std::string> missing =
      collect(roll_call_.missing(), [](const std::string& id) { return quote(id); });
  status.detail = missing.empty() ? archive_.delay() : "waiting for a task of " + join(missing);
  if (failure_) {
    status.phase = Status::Phase::Failed;
    status.detail = *failure_;
  } else if (is_finished_) {
    status.phase = Status::Phase::Finished;
  } else if (epoch_ ? epoch_->stands_at_checkpoint() : is_active_ == false) {
    status.phase = Status::Phase::Paused;
  } else if (epoch_ && epoch_->has_started()) {
    status.phase = Status::Phase::Running;
  }
  const RunStats stats = summary().stats(process_.task_map);
  status.stats_table = stats_table_(stats);
  status.stats_json = stats_json(stats);
  return status;
}

}  // namespace storm::cluster
