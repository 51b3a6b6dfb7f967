#pragma once

#include <memory>

#include "engine/plan/plan.h"
#include "engine/runtime/checkpoint/state_folder.h"

namespace storm {

/// Keeps a run's checkpoints and its Transaction in step, through a crash at any moment.
///
/// A checkpoint is stored first, with a new receipt. The rows since the one before are then committed
/// together with that receipt. So the receipt of the last commit tells the next run which of the two to go on
/// from.
class Ledger {
 public:
  /// Null if the plan has no exactly-once sink.
  static std::unique_ptr<Ledger> open(const Plan& plan, StateFolder& folder, Duration interval);

  Ledger(std::unique_ptr<Transaction> transaction, StateFolder& folder);

  Transaction& transaction() { return *transaction_; }
  /// Without the mark of `finish`.
  const std::optional<std::string>& last_receipt() const { return last_receipt_; }
  /// Before the run.
  void begin(bool has_checkpoint);

  /// At a barrier: those of its checkpoint. If they differ, `commit` must follow once that is stored.
  /// `has_read`: some spout has emitted in this run.
  Receipts seal(bool has_read);
  void commit();
  /// For the rows that come behind the last checkpoint, once the input has ended. False if it drops them,
  /// since an earlier run has committed the very same.
  bool finish(bool has_read);

 private:
  std::unique_ptr<Transaction> transaction_;
  StateFolder& folder_;
  std::optional<std::string> last_receipt_;
  std::string receipt_;
  /// The last commit was that of `finish`.
  bool is_finished_ = false;
  bool has_checkpoint_ = false;
};

/// The checkpoint to go on from: the folder's newest, which this is given, unless its rows were never
/// committed. `last_receipt` is absent if no broker tells it. Throws a UsageError if later rows have been
/// committed.
std::optional<Checkpoint> last_committed(std::optional<Checkpoint> newest,
                                         const std::optional<std::string>& last_receipt, StateFolder& folder,
                                         const StateFolder::Warn& warn);

}  // namespace storm
