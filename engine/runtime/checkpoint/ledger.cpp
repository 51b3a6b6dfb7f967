#include "engine/runtime/checkpoint/ledger.h"

#include <fmt/core.h>

#include <array>
#include <random>

namespace storm {
namespace {

/// By Ending: what follows the receipt in a commit.
constexpr std::array<std::string_view, 3> kEndingMarks = {"", " and totals", " and rows"};
/// The folder's notes: its job, with the place on a second line; and the receipt of a commit that is known to
/// be made.
const std::string kJobNote = "job";
const std::string kCommittedNote = "committed";

std::string unique_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

/// A folder keeps its job whatever becomes of the topology. Runs that take turns begin with the same.
TransactionJob job_of(const Plan& plan, const StateFolder& folder) {
  const std::string note = folder.note(kJobNote);
  if (const size_t end = note.rfind('\n'); end != std::string::npos)
    return {note.substr(0, end), note.substr(end + 1)};
  for (const Component& component : plan.components) {
    if (component.as_spout.lease) return {component.as_spout.lease->job};
  }
  return {unique_token()};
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
  for (const Ending ending : {Ending::Totals, Ending::Rows}) {
    const std::string_view mark = kEndingMarks.at(static_cast<size_t>(ending));
    if (!last_receipt_ || !last_receipt_->ends_with(mark)) continue;
    ending_ = ending;
    last_receipt_->resize(last_receipt_->size() - mark.size());
  }
  receipt_ = last_receipt_.value_or("");
}

void Ledger::forget_final_rows() {
  has_void_mark_ = has_void_mark_ || std::exchange(ending_, Ending::None) != Ending::None;
}

void Ledger::begin(bool has_checkpoint) {
  has_checkpoint_ = has_checkpoint;
  if (!has_checkpoint) forget_final_rows();
  const TransactionJob job = transaction_->job();
  folder_.set_note(kJobNote, job.name + "\n" + job.place);
  if (last_receipt_) folder_.set_note(kCommittedNote, receipt_);
}

Receipts Ledger::seal(bool has_read) {
  if (ending_ == Ending::Rows && has_read) {
    throw RunError(
        "cannot go on exactly once: at the end of its input, an earlier run has written rows that a join or "
        "a bolt with a \"time\" still held, and these would come again; to accept that, name the writer with "
        "--reset, and to leave such rows in the checkpoint, read on without end and stop the run by "
        "--duration or a signal");
  }
  Receipts receipts{receipt_, receipt_, !std::exchange(has_checkpoint_, true)};
  // Once more has been read, the results at the end will be others.
  if (has_read) forget_final_rows();
  if (!std::exchange(has_void_mark_, false) && !transaction_->has_rows()) return receipts;
  transaction_->seal();
  ending_ = Ending::None;
  receipts.own = receipt_ = unique_token();
  return receipts;
}

void Ledger::commit() {
  transaction_->commit(receipt_);
  folder_.set_note(kCommittedNote, receipt_);
}

bool Ledger::finish(Ending ending) {
  if (!transaction_->has_rows()) return true;
  if (ending_ != Ending::None) return false;
  transaction_->commit(receipt_ + std::string(kEndingMarks.at(static_cast<size_t>(ending))));
  return true;
}

std::optional<Checkpoint> last_committed(std::optional<Checkpoint> newest,
                                         const std::optional<std::string>& last_receipt, StateFolder& folder,
                                         const StateFolder::Warn& warn) {
  while (newest && newest->receipts) {
    const auto [own, before, is_first] = *newest->receipts;
    if (last_receipt ? own == last_receipt : own == before || own == folder.note(kCommittedNote)) break;
    if (last_receipt && before != last_receipt) {
      throw StaleFolder(fmt::format(
          "cannot resume from {}: rows have been committed behind its checkpoint, as by a run with another "
          "folder, and would be written twice; use the folder of that run, or name the exactly-once writer "
          "with --reset",
          folder.path()));
    }
    newest = is_first ? std::nullopt : std::optional(folder.load_earlier(warn));
  }
  return newest;
}

}  // namespace storm
