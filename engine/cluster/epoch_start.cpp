// How an epoch gets all members from a checkpoint to their first turn.

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "engine/base/text.h"
#include "engine/cluster/epoch.h"
#include "engine/runtime/checkpoint/commits.h"
#include "engine/runtime/checkpoint/fitting.h"
#include "engine/runtime/checkpoint/resuming.h"
#include "engine/runtime/checkpoint/task_states.h"

namespace storm::cluster {

Coroutine Epoch::start() {
  std::optional<Checkpoint> checkpoint;
  Coroutine choosing = process_.in_background([&] { checkpoint = choose_checkpoint(); });
  co_await std::move(choosing);
  recorder_.emplace(process_.plan(), ledger_.get());
  archive_.journal().go_back_to(checkpoint ? checkpoint->time : Duration());
  const Journal::Entry* entry = checkpoint ? archive_.journal().find(checkpoint->time) : nullptr;
  if (entry != nullptr) base_ = *entry;
  if (checkpoint) tell_of_resuming(*checkpoint);
  // A successor must know the job's name before any row is in its transaction.
  if (ledger_) co_await store(nullptr);

  const Duration began = time_of_day();
  std::list<Coroutine> restoring;
  for (size_t member = 0; member < members_.size(); ++member)
    restoring.push_back(restore(member, checkpoint, began));
  while (restoring.remove_if([](const Coroutine& one) { return one.done(); }), !restoring.empty()) {
    co_await Pause::yield();
    for (const Coroutine& one : restoring) one.resume();
  }
  const bool is_fresh = !checkpoint;
  checkpoint.reset();
  co_await until_all(ready_);
  if (entry == nullptr) base_.written = news_.written;
  news_.written = base_.written;

  // A source may not start from the same place twice, and a file may have lines that are to stay.
  if (is_fresh) {
    Tally tally;
    co_await take_tally(tally);
    recorder_->has_moved(tally);
    co_await store_checkpoint(tally, true, recorder_->seal(tally));
  }
  started_ = time_of_day();
  const bool is_inherited = last_checkpoint_ <= archive_.journal().inherited;
  due_ = is_inherited ? *started_ : *started_ + process_.job.checkpoint_interval;
  if (state_lasts()) {
    conductor_.hold_last_end();
    send_orders();
  }
  ByteWriter go = begin_with(LetterKind::Go);
  news_.write(go);
  tell_all(go);
}

/// On a thread of its own, while no letter comes.
std::optional<Checkpoint> Epoch::choose_checkpoint() {
  const Job& job = process_.job;
  const Plan& plan = process_.plan();
  StateFolder& folder = archive_.folder();
  const auto warn = [&](const std::string& text) {
    terms_.log(LogEntry::labelled(Severity::Warning, "", text));
  };
  const auto resets_for = [&](const std::optional<Checkpoint>& checkpoint) {
    return checkpoint && checkpoint->time <= archive_.journal().inherited ? job.resets
                                                                          : std::set<std::string>();
  };
  std::optional<Checkpoint> checkpoint = folder.load(warn);
  last_checkpoint_ = checkpoint ? checkpoint->time : Duration();
  ledger_ = Ledger::open(plan, folder, job.checkpoint_interval);
  const std::set<std::string> resets = resets_for(checkpoint);
  checkpoint = checkpoint_to_resume(std::move(checkpoint), plan, resets, folder, ledger_.get(), warn);
  if (checkpoint) {
    require_fit(*checkpoint, plan, false, resets_for(checkpoint),
                job.folder ? std::optional(job.folder->path) : std::nullopt);
    fit_checkpoint(*checkpoint, plan, resets_for(checkpoint));
  }
  if (ledger_) ledger_->begin(checkpoint.has_value());
  return checkpoint;
}

/// Throws a RunError if that would make the results wrong.
void Epoch::tell_of_resuming(const Checkpoint& checkpoint) const {
  const Plan& plan = process_.plan();
  const bool is_own = checkpoint.time > archive_.journal().inherited;
  const bool has_worked =
      std::ranges::any_of(base_.counts, [](const TaskStats& task) { return task.emitted > 0; });
  for (const Component& child : plan.components) {
    if (child.traits().keeps != Keeps::Foreign || (is_own && !has_worked)) continue;
    if (is_own && !terms_.accepts_loss) {
      throw RunError(
          fmt::format("all tasks must go back to a checkpoint, which cannot hold what the {} {} keeps, so "
                      "the results could be "
                      "wrong; storm activate goes on without that",
                      child.spec->name, quote(child.id)));
    }
    terms_.log(LogEntry::labelled(Severity::Warning, child.id,
                                  "it starts afresh, since no checkpoint holds what it keeps"));
  }
  if (!is_own) return;
  terms_.log(LogEntry::labelled(
      Severity::Warning, "",
      fmt::format("a task has been restarted, so all go back to the last checkpoint{}",
                  plan.prints() ? "; rows that stdout has had since then come again" : "")));
}

Coroutine Epoch::restore(size_t member, const std::optional<Checkpoint>& checkpoint, Duration began) {
  if (checkpoint) {
    Checkpoint part = part_for(*checkpoint, process_.plan(), process_.task_map.tasks_in(member));
    co_await members_[member].transfer.send(std::move(part));
  }
  ByteWriter out = begin_with(LetterKind::Restore);
  out.put_int(began.count());
  out.put_flag(checkpoint.has_value());
  links_.send(member, std::move(out));
}

void Epoch::take_readiness(size_t member, ByteReader in) {
  const uint64_t input_bytes = in.count();
  const StormComponent& component = process_.task_map.component_at(member);
  std::optional<uint64_t>& known = members_[component.first_storm_task].input_bytes;
  if (known.value_or(input_bytes) != input_bytes) {
    throw RunError(
        fmt::format("the files of {} had {} bytes for one task and {} for another, so the results would be "
                    "wrong; they must be the same on all workers, and stay so",
                    quote(component.id), *known, input_bytes));
  }
  known = input_bytes;
  const SpoutNews news = SpoutNews::read(in);
  news_.sources.insert(news_.sources.end(), news.sources.begin(), news.sources.end());
  merge_written(news_.written, news.written);
  ++ready_;
}

}  // namespace storm::cluster
