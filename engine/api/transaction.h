#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "engine/base/units.h"

namespace storm {

/// What tells the transactions of one run, and of all that go on from it, from any others.
struct TransactionJob {
  std::string name;
  /// Where its receipts are kept; empty if it has yet to be chosen.
  std::string place;
};

/// Takes the rows that all exactly-once sinks of a run write, and shows them to others only at each commit.
/// What has not been committed when it goes is undone. Every failure is a RunError.
class Transaction {
 public:
  virtual ~Transaction() = default;

  /// With the place at which it will keep them.
  virtual TransactionJob job() const = 0;
  /// That of the job's last commit before this run, unless there was none or it has been forgotten.
  virtual std::optional<std::string> last_receipt() const = 0;

  // These two are called while no task is at work.
  virtual bool has_rows() const = 0;
  /// The sinks are to wait with further rows until the commit.
  virtual void seal() = 0;

  /// Commits the rows and the receipt as one, and begins anew. Any thread may call it.
  virtual void commit(const std::string& receipt) = 0;
};

/// What an exactly-once sink needs of the run's transaction.
class TransactionPlan {
 public:
  virtual ~TransactionPlan() = default;

  /// Shuts out any other run of this job, and settles what the last one left open. `all` has the plan of each
  /// such sink, this one first. Commits will be about `interval` apart.
  virtual std::unique_ptr<Transaction> open(std::span<const TransactionPlan* const> all,
                                            const TransactionJob& job, Duration interval) const = 0;
};

}  // namespace storm
