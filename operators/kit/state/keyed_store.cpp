#include "operators/kit/state/keyed_store.h"

#include <algorithm>

namespace storm {

KeyedStore::KeyedStore(Layout layout, size_t memory, Context& context)
    : layout_(std::move(layout)),
      context_(context),
      files_(StateFiles::of(context)),
      memory_(memory),
      log_(*files_.logged) {
  clear();
}

void KeyedStore::drop_tables() noexcept {
  touched_.clear();
  uses_.clear();
  tables_.clear();
  bytes_ = 0;
}

void KeyedStore::clear() {
  drop_tables();
  // The tables have the other half.
  if (layout_.gathers) {
    spilled_.emplace(*layout_.gathers, memory_ / 2, *files_.spilled);
  } else {
    runs_.emplace(*files_.spilled, memory_ / 2);
  }
}

std::unique_ptr<StateTable> KeyedStore::make_table() const {
  return std::make_unique<StateTable>(layout_.make_states(), !layout_.gathers);
}

StateTable& KeyedStore::table(Scope scope) {
  auto found = uses_.find(scope);
  if (found == uses_.end()) {
    std::unique_ptr<StateTable>& added = tables_[scope];
    if (!added) added = make_table();
    found = uses_.emplace(scope, Use{added.get()}).first;
  }
  Use& use = found->second;
  if (!std::exchange(use.may_have_changed, true)) touched_.push_back(&use);
  return *use.table;
}

size_t KeyedStore::bytes() {
  for (Use* use : touched_) {
    bytes_ -= std::exchange(use->bytes, use->table->bytes());
    bytes_ += use->bytes;
    use->may_have_changed = false;
  }
  touched_.clear();
  return bytes_;
}

ScopedTables::node_type KeyedStore::extract_first() {
  bytes();
  bytes_ -= uses_.extract(tables_.begin()->first).mapped().bytes;
  return tables_.extract(tables_.begin());
}

void KeyedStore::drop_first() {
  extract_first();
}

void KeyedStore::spill_first() {
  const ScopedTables::node_type first = extract_first();
  context_.count_spilled(first.mapped()->size());
  if (spilled_) {
    spilled_->add(first.key(), std::max(first.key().end, least_due_), *first.mapped());
  } else {
    runs_->add(*first.mapped(), now_);
  }
}

bool KeyedStore::make_room(size_t other_bytes) {
  if (runs_ && !tables_.empty()) {
    drop_expired_keys();
    working_bytes_ = working_bytes_.value_or(bytes());
  }
  if (tables_.empty() || bytes() + other_bytes <= std::max(memory_ / 2, 2 * working_bytes_.value_or(0)))
    return false;
  while (!tables_.empty()) spill_first();
  if (runs_) working_bytes_.reset();
  next_sweep_ = 0;
  return true;
}

/// While there are runs, an expired key may hide an older record, and so stays until it is spilled.
void KeyedStore::drop_expired_keys() {
  constexpr size_t kLeastSweep = 1024;
  StateTable& all = table({});
  if (all.size() < next_sweep_ || !runs_->empty()) return;
  size_t expired = 0;
  for (uint32_t id = 0; id < all.size(); ++id) expired += all.expiry(id) < now_ ? 1 : 0;
  if (4 * expired > all.size()) {
    if (context_.settings().saves_state) log_.catch_up(all, now_);
    all.drop_expired(now_);
  }
  next_sweep_ = 2 * all.size() + kLeastSweep;
}

std::optional<int64_t> KeyedStore::first_end() const {
  const std::optional<int64_t> spilled = spilled_->first_due();
  return tables_.empty() ? spilled : std::min(tables_.begin()->first.end, spilled.value_or(kAfterAllTime));
}

bool KeyedStore::has_spilled(int64_t end) const {
  return spilled_->first_due() && *spilled_->first_due() <= end;
}

void KeyedStore::begin_taking(int64_t end) {
  taking_ = least_due_ = end;
  const bool on_disk = has_spilled(end);
  while (!tables_.empty() && tables_.begin()->first.end <= end) {
    if (on_disk) {
      spill_first();
    } else {
      taken_.insert(extract_first());
    }
  }
  spilled_->postpone_to(end);
}

ScopedTables KeyedStore::next_group() {
  constexpr size_t kMostGroupBytes = kMiB;
  if (!has_spilled(taking_)) return std::exchange(taken_, {});
  return spilled_->take(std::bind_front(&KeyedStore::make_table, this),
                        std::min(kMostGroupBytes, memory_ / 4));
}

void KeyedStore::put(Scope scope, std::unique_ptr<StateTable> table) {
  std::unique_ptr<StateTable>& own = tables_[scope];
  if (own) {
    own->merge(*table);
  } else {
    own = std::move(table);
  }
  this->table(scope);
}

StateTable& KeyedStore::recall(std::span<const Value> keys, uint32_t* ids) {
  StateTable& all = table({});
  const size_t known = all.size();
  all.intern(keys, ids);
  if (all.size() > known) runs_->load_into(all, known);
  return all;
}

void KeyedStore::prepare_to_save() {
  log_.catch_up(tables_, now_);
  if (spilled_) spilled_->prepare_to_save();
}

void KeyedStore::save(StateWriter& state) {
  log_.catch_up(tables_, now_);
  if (spilled_) {
    spilled_->save(state);
  } else {
    runs_->save(state);
  }
  log_.save(tables_, state);
}

bool KeyedStore::inherits(Heir& heir, const Value& key, std::string_view saved) {
  if (const std::optional<bool> answer = layout_.inherits(heir, key, saved)) return *answer;
  return runs_ && ((!tables_.empty() && tables_.begin()->second->has(key)) || runs_->has(key));
}

void KeyedStore::restore(StateReader& state) {
  Heir* heir = state.heir();
  const auto is_own = [&](const Value& key, std::string_view saved) {
    ByteReader::require(layout_.is_key(key));
    return heir == nullptr || inherits(*heir, key, spilled_ ? saved : StateTable::state_in(saved));
  };
  if (spilled_) {
    spilled_->restore(state, [&](Scope scope) { ByteReader::require(layout_.is_scope(scope)); }, is_own);
  } else {
    runs_->restore(state, is_own);
  }
  // A log replaces what a table has of a key, while that of another task must be added.
  ScopedTables inherited;
  const auto table_of = [&](Scope scope) -> StateTable& {
    ByteReader::require(layout_.is_scope(scope));
    return heir != nullptr && spilled_ ? *inherited.try_emplace(scope, make_table()).first->second
                                       : table(scope);
  };
  ChangeLog::replay(state, table_of, is_own);
  for (auto& [scope, part] : inherited) {
    if (part->size() > 0) put(scope, std::move(part));
  }
}

}  // namespace storm
