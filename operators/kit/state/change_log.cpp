#include "operators/kit/state/change_log.h"

#include <bit>

#include "engine/api/saved_time.h"
#include "engine/tuple/encoding.h"
#include "operators/kit/sort/saved_records.h"

namespace storm {

size_t ChangeLog::count_changes(const StateTable& table) {
  size_t changes = table.size() - table.logged_;
  for (const uint64_t word : table.changed_) changes += static_cast<size_t>(std::popcount(word));
  return changes;
}

void ChangeLog::begin_anew() {
  newer_.emplace(store_).records().spill();
}

void ChangeLog::add(const StateTable& table, uint32_t id, int64_t now) {
  key_.clear();
  pack_unsigned(key_, table.serial_);
  pack(key_, table.key(id));
  state_.clear();
  table.save(id, state_, now);
  newer_->records().add(key_, state_);
}

void ChangeLog::catch_up(StateTable& table, int64_t now) {
  if (!newer_) begin_anew();
  if (table.serial_ == 0) table.serial_ = ++last_serial_;
  for (size_t word = 0; word < table.changed_.size(); ++word) {
    for (uint64_t& bits = table.changed_[word]; bits != 0; bits &= bits - 1)
      add(table, static_cast<uint32_t>(word * 64 + static_cast<size_t>(std::countr_zero(bits))), now);
  }
  for (; table.logged_ < table.size(); ++table.logged_) add(table, static_cast<uint32_t>(table.logged_), now);
  table.changed_.resize((table.size() + 63) / 64);
}

void ChangeLog::catch_up(const ScopedTables& tables, int64_t now) {
  size_t keys = 0;
  size_t changes = 0;
  for (const auto& [scope, table] : tables) {
    keys += table->size();
    changes += count_changes(*table);
  }
  if (2 * changes >= keys) {
    older_.reset();
    begin_anew();
    for (const auto& [scope, table] : tables) {
      table->logged_ = table->unswept_ = 0;
      table->changed_.clear();
    }
  } else if (!older_ && newer_->records().size() > 2 * keys) {
    older_ = std::move(newer_);
    begin_anew();
    for (const auto& [scope, table] : tables) table->unswept_ = table->logged_;
  }
  for (const auto& [scope, table] : tables) catch_up(*table, now);
  if (older_) sweep(tables, changes, now);
}

void ChangeLog::sweep(const ScopedTables& tables, size_t keys, int64_t now) {
  for (const auto& [scope, table] : tables) {
    for (; table->unswept_ > 0 && keys > 0; --keys)
      add(*table, static_cast<uint32_t>(--table->unswept_), now);
    if (table->unswept_ > 0) return;
  }
  older_.reset();
}

void ChangeLog::save(const ScopedTables& tables, StateWriter& state) {
  state.put_count(tables.size());
  for (const auto& [scope, table] : tables) {
    state.put_count(table->serial_);
    state.put_int(scope.end);
    state.put_int(scope.start);
  }
  for (std::optional<Journal>* journal : {&older_, &newer_}) {
    if (*journal) {
      (*journal)->save(state);
    } else {
      saved_records::put_end(state);
    }
  }
}

void ChangeLog::replay(StateReader& state, const std::function<StateTable&(Scope)>& table_of,
                       const IsOwnKey& is_own) {
  std::map<uint64_t, StateTable*> tables;
  for (size_t count = state.length(); count > 0; --count) {
    const uint64_t serial = state.count();
    tables[serial] = &table_of({saved_time(state), saved_time(state)});
  }
  const auto put_back = [&](const Record& record) {
    ByteReader in(record.key());
    const auto found = tables.find(in.count());
    if (found == tables.end()) return;
    const Value key = in.value();
    if (!is_own(key, record.payload())) return;
    StateTable& table = *found->second;
    const uint32_t id = table.intern(key);
    table.states().reset(id);
    table.load(id, record.payload());
  };
  saved_records::read(state, put_back);
  saved_records::read(state, put_back);
}

}  // namespace storm
