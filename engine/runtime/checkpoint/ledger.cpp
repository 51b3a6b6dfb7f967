#include "engine/runtime/checkpoint/ledger.h"

#include <fmt/core.h>

#include <random>

namespace storm {
namespace {

constexpr std::string_view kFinishedMark = " finished";
/// The folder's notes: the name of a job that has no other, and the receipt of a commit that is known to be
/// made.
const std::string kJobNote = "job";
const std::string kCommittedNote = "committed";

std::string unique_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

std::string job_of(const Plan& plan, StateFolder& folder) {
  for (const Component& component : plan.components) {
    if (component.as_spout.lease) return component.as_spout.lease->job;
  }
  if (folder.note(kJobNote).empty()) folder.set_note(kJobNote, unique_token());
  return folder.note(kJobNote);
}

}  // namespace

std::unique_ptr<Ledger> Ledger::open(const Plan& plan, StateFolder& folder, Duration interval) {
  std::vector<const TransactionPlan*> plans;
  for (const Component& component : plan.components) {
    if (component.destination.transaction) plans.push_back(component.destination.transaction.get());
  }
  if (plans.empty()) return nullptr;
  return std::make_unique<Ledger>(plans.front()->open(plans, job_of(plan, folder), interval), folder);
}

Ledger::Ledger(std::unique_ptr<Transaction> transaction, StateFolder& folder)
    : transaction_(std::move(transaction)), folder_(folder), last_receipt_(transaction_->last_receipt()) {
  is_finished_ = last_receipt_ && last_receipt_->ends_with(kFinishedMark);
  if (is_finished_) last_receipt_->resize(last_receipt_->size() - kFinishedMark.size());
  receipt_ = last_receipt_.value_or("");
}

void Ledger::begin(bool has_checkpoint) {
  has_checkpoint_ = has_checkpoint;
  is_finished_ = is_finished_ && has_checkpoint;
  if (last_receipt_) folder_.set_note(kCommittedNote, receipt_);
}

Receipts Ledger::seal(bool has_read) {
  Receipts receipts{receipt_, receipt_, !std::exchange(has_checkpoint_, true)};
  // Once more has been read, the results at the end will be others.
  if (!transaction_->has_rows() && !(is_finished_ && has_read)) return receipts;
  transaction_->seal();
  is_finished_ = false;
  receipts.own = receipt_ = unique_token();
  return receipts;
}

void Ledger::commit() {
  transaction_->commit(receipt_);
  folder_.set_note(kCommittedNote, receipt_);
}

bool Ledger::finish(bool has_read) {
  if (!transaction_->has_rows()) return true;
  if (is_finished_ && !has_read) return false;
  transaction_->commit(receipt_ + std::string(kFinishedMark));
  return true;
}

std::optional<Checkpoint> last_committed(std::optional<Checkpoint> newest,
                                         const std::optional<std::string>& last_receipt, StateFolder& folder,
                                         const StateFolder::Warn& warn) {
  while (newest && newest->receipts) {
    const auto [own, before, is_first] = *newest->receipts;
    if (last_receipt ? own == last_receipt : own == before || own == folder.note(kCommittedNote)) break;
    if (last_receipt && before != last_receipt) {
      throw UsageError(fmt::format(
          "cannot resume from {}: rows have been committed behind its checkpoint, as by a run with another "
          "folder, and "
          "would be written twice; use the folder of that run, or name the exactly-once writer with --reset",
          folder.path()));
    }
    newest = is_first ? std::nullopt : std::optional(folder.load_earlier(warn));
  }
  return newest;
}

}  // namespace storm
