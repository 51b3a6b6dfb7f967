#pragma once

#include <functional>
#include <optional>

#include "operators/kit/sort/record_sorter.h"
#include "operators/kit/state/scope.h"

namespace storm {

/// Tables that have left memory and are only wanted again whole. Their keys are sorted, so all that was
/// spilled of one key comes back together, with the other keys of its group.
///
/// Each table is *due* at the end of some window, and those that are due together come back together.
class SpilledTables {
 public:
  struct Layout {
    /// Without, there is only the Scope that never ends.
    bool scoped = false;
    /// The keys are text that sorts as bytes, and come back in that order.
    bool ordered = false;
  };

  using MakeTable = std::function<std::unique_ptr<StateTable>()>;

  SpilledTables(Layout layout, size_t memory, SpillStore& store);

  std::optional<int64_t> first_due() const { return first_due_; }
  void add(Scope scope, int64_t due, const StateTable& table);
  /// Makes those that are due earlier due then.
  void postpone_to(int64_t due);
  /// Of the tables that are due first: some keys, up to about so many bytes.
  ScopedTables take(const MakeTable& make, size_t bytes);

  void prepare_to_save();
  void save(StateWriter& state) { sorter_.save(state); }
  /// `check` throws DamagedBytes for what is no scope.
  void restore(StateReader& state, const std::function<void(Scope)>& check, const IsOwnKey& is_own);

 private:
  struct Entry {
    Value key;
    Scope scope;
    std::string_view state;
  };

  Entry read(const Record& record) const;
  int64_t due_of(const Record& record) const;
  void add(std::string_view key, std::string_view payload, int64_t due);
  RunMerger& sorted();

  Layout layout_;
  SortMemory memory_;
  RecordSorter sorter_;
  /// Null if records have been added since.
  RunMerger* sorted_ = nullptr;
  std::optional<int64_t> first_due_;
};

}  // namespace storm
