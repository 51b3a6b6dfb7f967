#pragma once

#include <functional>
#include <optional>

#include "operators/kit/sort/journal.h"
#include "operators/kit/state/scope.h"

namespace storm {

/// What checkpoints hold of the tables in memory. Each adds only the keys that have changed, whose later
/// records replace their earlier ones.
///
/// Once most of the log is outdated a new one is begun, and each checkpoint also copies some unchanged keys
/// to that, as many as have changed. The old one goes when all have been. So no checkpoint costs more than
/// twice its changes.
class ChangeLog {
 public:
  explicit ChangeLog(SpillStore& store) : store_(store) {}

  /// See StateTable::save for `now`.
  void catch_up(const ScopedTables& tables, int64_t now);
  /// Only of this table's changes, as is needed before its keys get new numbers.
  void catch_up(StateTable& table, int64_t now);
  /// Once it has caught up.
  void save(const ScopedTables& tables, StateWriter& state);

  /// `table_of` gives the table of a scope.
  static void replay(StateReader& state, const std::function<StateTable&(Scope)>& table_of,
                     const IsOwnKey& is_own);

 private:
  static size_t count_changes(const StateTable& table);
  void begin_anew();
  void add(const StateTable& table, uint32_t id, int64_t now);
  void sweep(const ScopedTables& tables, size_t keys, int64_t now);

  SpillStore& store_;
  std::optional<Journal> older_;
  std::optional<Journal> newer_;
  uint64_t last_serial_ = 0;
  std::string key_;
  std::string state_;
};

}  // namespace storm
