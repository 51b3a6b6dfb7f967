#include "engine/cluster/epoch.h"

#include <algorithm>

#include "engine/runtime/checkpoint/task_states.h"

namespace storm::cluster {

Epoch::Epoch(const ProcessContext& process, Links& links, Archive& archive, Terms terms)
    : process_(process), links_(links), archive_(archive), terms_(std::move(terms)) {
  for (size_t member = 0; member < process.task_map.storm_tasks(); ++member)
    members_.push_back({StateTransfer(links, member, LetterKind::RestoredPiece, process.start.scratch)});
}

std::shared_ptr<Transaction> Epoch::transaction() const {
  return ledger_ ? std::shared_ptr<Transaction>(ledger_, &ledger_->transaction()) : nullptr;
}

void Epoch::take_letter(size_t member, LetterKind kind, ByteReader in) {
  if (kind == LetterKind::Ready) return take_readiness(member, in);
  if (kind == LetterKind::SavedPiece) return members_[member].transfer.take_piece(in);
  if (kind == LetterKind::Standing) {
    const TaskAddress address = take_plain<TaskAddress>(in).at(0);
    if (conductor_.note(address, take_standing(in))) send_orders();
  } else if (kind == LetterKind::Tally) {
    pause_ = std::max(pause_, Duration(in.integer()));
    std::ranges::copy(take_plain<TaskTally>(in), std::back_inserter(tally_));
    std::ranges::copy(take_plain<SpoutStop>(in), std::back_inserter(stops_));
    ++tallied_;
  } else if (kind == LetterKind::Saved) {
    const std::string_view obstacle = in.bytes();
    if (obstacle.empty()) {
      add_part(saved_, members_[member].transfer.take_part());
    } else {
      obstacle_ = obstacle;
    }
    ++have_saved_;
  } else {
    ++done_;
  }
}

void Epoch::tell_all(const ByteWriter& letter) {
  for (size_t member = 0; member < members_.size(); ++member) links_.send(member, letter);
}

void Epoch::send_orders() {
  ByteWriter out = begin_with(LetterKind::Orders);
  put_orders(out, conductor_.orders());
  tell_all(out);
}

Coroutine Epoch::until_all(size_t& count) {
  while (count < members_.size()) co_await Pause::yield();
  count = 0;
}

Coroutine Epoch::ask(const ByteWriter& request, bool committers_only) {
  for (size_t member = 0; member < members_.size(); ++member) {
    const Component* component = process_.task_map.component_at(member).component;
    if (committers_only && (component == nullptr || !component->traits().commits())) {
      ++done_;
    } else {
      links_.send(member, request);
    }
  }
  return until_all(done_);
}

/// Orders race the markers that follow from them, so what a bolt must know by then is told beforehand.
Coroutine Epoch::give_notice(bool is_last_checkpoint, const std::vector<SpoutStop>& stops) {
  ByteWriter out = begin_with(LetterKind::Notice);
  out.put_flag(is_last_checkpoint);
  put_plain(out, stops);
  return ask(out);
}

bool Epoch::is_time_up() const {
  return process_.job.duration && started_ &&
         time_of_day() >= *started_ + *process_.job.duration - base_.elapsed;
}

Coroutine Epoch::run() {
  co_await start();
  while (!conductor_.done() && !has_stopped_) {
    const bool is_due =
        time_of_day() >= due_ || !is_active_ || is_time_up() || conductor_.awaits_last_barrier();
    if (is_due && !is_ending_) {
      co_await stop_at_barrier();
    } else {
      co_await Pause::yield();
    }
  }
  co_await finish();
}

Coroutine Epoch::stop_at_barrier() {
  const bool is_over = is_time_up();
  const bool is_last = state_lasts() && (is_over || conductor_.awaits_last_barrier());
  if (is_last) co_await give_notice(true, {});
  const bool stands_still = is_over || (!is_active_ && !is_last);
  const Duration raised = time_of_day();
  pause_ = {};
  stops_.clear();
  conductor_.raise_barrier();
  send_orders();
  Tally tally;
  co_await take_tally(tally);

  // If all have ended, their last rows are no part of any checkpoint.
  const bool is_new = conductor_.at_barrier() && (recorder_->has_moved(tally) || !trouble_.empty());
  const std::optional<Receipts> receipts = is_new ? recorder_->seal(tally) : std::nullopt;
  const bool ends_by_itself = is_last && conductor_.awaits_last_barrier();
  if (ends_by_itself) conductor_.let_all_end();
  if (!stands_still || ends_by_itself) {
    conductor_.lift_barrier();
    send_orders();
  }
  due_ = next_barrier_due(raised, time_of_day(), pause_, process_.job.checkpoint_interval);
  co_await store_checkpoint(std::move(tally), is_new, receipts);

  is_ending_ = is_last || is_over;
  has_stopped_ = is_last && !ends_by_itself && !conductor_.done();
  if (!stands_still || is_last) co_return;
  if (is_over) {
    co_await give_notice(false, stops_);
    conductor_.stop_spouts();
  }
  stands_at_checkpoint_ = !is_over && trouble_.empty();
  while (!is_active_ && !is_over && !conductor_.done()) co_await Pause::yield();
  stands_at_checkpoint_ = false;
  conductor_.lift_barrier();
  send_orders();
}

Coroutine Epoch::take_tally(Tally& tally) {
  co_await until_all(tallied_);
  tally = std::exchange(tally_, {});
  std::ranges::sort(tally, {}, &TaskTally::address);
}

Coroutine Epoch::store_checkpoint(Tally tally, bool is_new, std::optional<Receipts> receipts) {
  Journal::Entry entry = progress(tally);
  co_await until_all(have_saved_);
  Checkpoint checkpoint = std::exchange(saved_, {});
  if (const std::string obstacle = std::exchange(obstacle_, {}); !obstacle.empty()) {
    if (state_lasts()) throw RunError(obstacle);
    trouble_ = "cannot take a checkpoint: " + obstacle;
    co_return;
  }
  if (conductor_.done() && !is_new) co_return;
  if (is_new) {
    // This machine's clock may be behind that of the last.
    entry.checkpoint = checkpoint.time = last_checkpoint_ =
        std::max(time_of_day(), last_checkpoint_ + Duration(1));
    checkpoint.receipts = std::move(receipts);
    archive_.journal().add(std::move(entry));
    co_await store(&checkpoint);
    if (!trouble_.empty()) co_return;
  }
  if (checkpoint.awaits_commit()) {
    Coroutine committing = process_.in_background([&] { recorder_->commit(checkpoint); });
    co_await std::move(committing);
    // For a successor that has no such sink, and so no broker to ask.
    if (!is_active_) co_await store(nullptr);
  }
  ByteWriter commit = begin_with(LetterKind::Commit);
  put_plain(commit, holdings(tally));
  co_await ask(commit, true);
}

Coroutine Epoch::store(const Checkpoint* checkpoint) {
  constexpr Duration kRetryPause = std::chrono::seconds(2);
  while (true) {
    is_storing_ = true;
    try {
      co_await archive_.store(checkpoint);
      trouble_.clear();
    } catch (const RunError& error) {
      trouble_ = error.what();
    }
    is_storing_ = false;
    for (const Duration retry = time_of_day() + kRetryPause; time_of_day() < retry;) {
      if (trouble_.empty() || (!state_lasts() && (conductor_.done() || is_time_up()))) co_return;
      co_await Pause::yield();
    }
  }
}

BoltHoldings Epoch::holdings(const Tally& tally) const {
  const Plan& plan = process_.plan();
  BoltHoldings holdings = holdings_of(plan, tally);
  for (const auto& [id, open] : base_.open) {
    const std::optional<size_t> bolt = plan.position_of(id);
    if (bolt && holdings[*bolt]) holdings[*bolt]->until = std::max(holdings[*bolt]->until, open);
  }
  return holdings;
}

Journal::Entry Epoch::progress(const Tally& tally) const {
  const Plan& plan = process_.plan();
  Journal::Entry entry{.elapsed = base_.elapsed + (started_ ? time_of_day() - *started_ : Duration()),
                       .counts = collect(tally, &TaskTally::stats),
                       .written = base_.written};
  for (size_t task = 0; task < base_.counts.size(); ++task) {
    TaskStats before = base_.counts[task];
    before.queued = before.backlog = 0;
    before.event_time.reset();
    entry.counts[task] += before;
  }
  const BoltHoldings held = holdings(tally);
  for (size_t index = 0; index < held.size(); ++index) {
    const Component& bolt = plan.components[index];
    if (held[index] && !bolt.hidden && bolt.window() && bolt.window()->time)
      entry.open[bolt.id] = held[index]->until;
  }
  return entry;
}

Coroutine Epoch::finish() {
  co_await ask(begin_with(LetterKind::Close));
  Tally tally;
  co_await take_tally(tally);
  Journal::Entry end = progress(tally);
  if (!state_lasts()) {
    ByteWriter commit = begin_with(LetterKind::CommitEnd);
    put_plain(commit, holdings(tally));
    co_await ask(commit, true);
  } else if (!has_stopped_) {
    Coroutine committing = process_.in_background([&] { recorder_->finish(tally, terms_.log); });
    co_await std::move(committing);
  }
  archive_.journal().add(std::move(end));
  archive_.journal().is_finished = true;
  co_await store(nullptr);
}

}  // namespace storm::cluster
