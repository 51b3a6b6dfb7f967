#pragma once

#include <functional>

#include "operators/kit/join/join_plan.h"
#include "operators/kit/join/join_table.h"
#include "operators/kit/join/saved_rows.h"
#include "operators/kit/sort/journal.h"

namespace storm {

/// A copy on disk of all that a hash-join's task has put in its tables, for checkpoints. Adding it again in
/// the same order gives the same tables and the same numbers for the keys.
class TableJournal {
 public:
  using Load = std::function<void(size_t side, const JoinTable::Additions&)>;
  using KeyOf = std::function<Value(size_t side, std::string_view saved_key, std::span<const Value> row)>;

  explicit TableJournal(SpillStore& store) : journal_(store) { journal_.records().spill(); }

  void add(size_t side, const JoinTable::Additions& rows);

  /// As saved_records, with the number of its side as one byte in front of each row.
  void save(StateWriter& state) { journal_.save(state); }
  /// `key_of(side, saved key, row)` gives the key that a row is to be loaded with. It is also called for
  /// the rows that go to other heirs.
  static void replay(StateReader& state, SavedRows& rows, std::span<const JoinSide> sides,
                     const KeyOf& key_of, const Load& load);

 private:
  Journal journal_;
};

}  // namespace storm
