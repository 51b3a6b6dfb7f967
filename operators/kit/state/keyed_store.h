#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "operators/kit/state/change_log.h"
#include "operators/kit/state/key_runs.h"
#include "operators/kit/state/spilled_tables.h"
#include "operators/kit/state/state_memory.h"

namespace storm {

/// All that one task keeps by key. It holds tables in memory up to a bound, goes to disk past that, and gives
/// checkpoints only what has changed.
///
/// An operator uses it in one of two ways. One that *gathers* adds to the tables of scopes without looking,
/// and takes each when it ends; what was spilled of a key is merged then. One that *recalls* needs a key's
/// whole state for every tuple, and its keys may expire.
class KeyedStore {
 public:
  /// Whether the heir takes a key, of which KeyStates::save has written this. That is empty where only the
  /// key is at hand, and the answer may then be absent.
  using Inherits = std::function<std::optional<bool>(Heir&, const Value& key, std::string_view saved)>;

  struct Layout {
    std::function<std::unique_ptr<KeyStates>()> make_states;
    /// `is_key` and `is_scope` say whether what a checkpoint has can be one.
    std::function<bool(const Value&)> is_key;
    Inherits inherits;
    std::function<bool(Scope)> is_scope = [](Scope scope) { return scope == Scope(); };
    /// Absent if it recalls.
    std::optional<SpilledTables::Layout> gathers;
  };

  /// For constructors.
  KeyedStore(Layout layout, size_t memory, Context& context);

  /// Spills all tables if they and `other_bytes` are too much, and says whether. Until it or a method that
  /// takes tables is called, they and the numbers of their keys stay as they are.
  bool make_room(size_t other_bytes = 0);
  size_t bytes();
  void clear();
  /// Only those in memory.
  void drop_tables() noexcept;

  // Gathering.

  /// The part in memory, to be added to.
  StateTable& table(Scope scope);
  const ScopedTables& tables() const { return tables_; }
  void drop_first();
  /// The first end at which anything is due.
  std::optional<int64_t> first_end() const;
  bool has_spilled(int64_t end) const;
  /// From now on, tables that end earlier are due then.
  void postpone_to(int64_t end) { least_due_ = end; }
  /// Begins to take all that is due by `end`. `next_group` then gives it for some keys at a time, until it
  /// gives no table.
  void begin_taking(int64_t end);
  ScopedTables next_group();
  /// Adds one that was taken, under any scope.
  void put(Scope scope, std::unique_ptr<StateTable> table);

  // Recalling.

  /// Has these keys in the table that it gives, and writes their numbers to `ids`.
  StateTable& recall(std::span<const Value> keys, uint32_t* ids);
  /// Keys whose expiry is earlier will not be asked for again.
  void expire_before(int64_t time) { now_ = time; }

  void prepare_to_save();
  void save(StateWriter& state);
  void restore(StateReader& state);
  /// As the layout says. Where that cannot tell, the key is the heir's if it has taken an earlier state of
  /// it.
  bool inherits(Heir& heir, const Value& key, std::string_view saved);

 private:
  struct Use {
    StateTable* table;
    /// As counted in `bytes_`.
    size_t bytes = 0;
    bool may_have_changed = false;
  };

  struct ScopeHash {
    size_t operator()(const Scope& scope) const {
      return static_cast<size_t>(scope.end) * 31 + static_cast<size_t>(scope.start);
    }
  };

  std::unique_ptr<StateTable> make_table() const;
  ScopedTables::node_type extract_first();
  void spill_first();
  void drop_expired_keys();

  Layout layout_;
  Context& context_;
  StateFiles& files_;
  size_t memory_;
  ScopedTables tables_;
  std::unordered_map<Scope, Use, ScopeHash> uses_;
  std::vector<Use*> touched_;
  size_t bytes_ = 0;
  ChangeLog log_;

  std::optional<SpilledTables> spilled_;
  int64_t least_due_ = kBeforeAllTime;
  int64_t taking_ = kBeforeAllTime;
  ScopedTables taken_;

  std::optional<KeyRuns> runs_;
  int64_t now_ = kBeforeAllTime + 1;
  /// Expired keys are looked for once the table has so many.
  size_t next_sweep_ = 0;
  /// What the first tuples after a spill brought back, which it is no use to spill again at once.
  std::optional<size_t> working_bytes_ = 0;
};

}  // namespace storm
