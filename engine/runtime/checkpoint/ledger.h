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
  /// What the last commit had of rows from behind a checkpoint. A run that goes on from there emits them
  /// again.
  enum class Ending : uint8_t {
    None,
    /// Their new values take the place of the old.
    Totals,
    Rows,
  };

  /// Null if the plan has no exactly-once sink.
  static std::unique_ptr<Ledger> open(const Plan& plan, StateFolder& folder, Duration interval);

  Ledger(std::unique_ptr<Transaction> transaction, StateFolder& folder);

  Transaction& transaction() { return *transaction_; }
  /// Without the mark of `finish`.
  const std::optional<std::string>& last_receipt() const { return last_receipt_; }
  /// Has it take no account of the rows that earlier runs have committed at their end.
  void forget_final_rows();
  /// Before the run.
  void begin(bool has_checkpoint);

  /// At a barrier: those of its checkpoint. If they differ, `commit` must follow once that is stored.
  /// `has_read`: some spout has emitted in this run. Throws a RunError if that will repeat final rows.
  Receipts seal(bool has_read);
  void commit();
  /// For the rows that come behind the last checkpoint, once the input has ended. False if it drops them,
  /// since an earlier run has committed the very same.
  bool finish(Ending ending);

 private:
  std::unique_ptr<Transaction> transaction_;
  StateFolder& folder_;
  std::optional<std::string> last_receipt_;
  std::string receipt_;
  Ending ending_ = Ending::None;
  /// The last commit has the mark of an Ending that no longer holds.
  bool has_void_mark_ = false;
  bool has_checkpoint_ = false;
};

/// Rows have been committed behind a folder's checkpoint.
struct StaleFolder : UsageError {
  using UsageError::UsageError;
};

/// The checkpoint to go on from: the folder's newest, which this is given, unless its rows were never
/// committed. `last_receipt` is absent if no broker tells it. Throws a StaleFolder.
std::optional<Checkpoint> last_committed(std::optional<Checkpoint> newest,
                                         const std::optional<std::string>& last_receipt, StateFolder& folder,
                                         const StateFolder::Warn& warn);

}  // namespace storm
