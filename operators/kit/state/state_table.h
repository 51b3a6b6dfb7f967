#pragma once

#include <bit>
#include <functional>
#include <memory>

#include "engine/api/window.h"
#include "operators/kit/state/key_states.h"
#include "operators/kit/state/key_table.h"

namespace storm {

/// Whether a task is to have a key that a checkpoint has, with this saved of it. Throws DamagedBytes for what
/// is no key.
using IsOwnKey = std::function<bool(const Value& key, std::string_view saved)>;

/// Some keys with their states, and which of them have changed since a ChangeLog last looked.
class StateTable {
 public:
  /// If it `expires`, each key has a last time at which it counts as there. A new one has none yet.
  StateTable(std::unique_ptr<KeyStates> states, bool expires)
      : states_(std::move(states)), expires_(expires) {}

  size_t size() const { return keys_.size(); }
  std::span<const Value> keys() const { return keys_.keys(); }
  const Value& key(uint32_t id) const { return keys()[id]; }
  bool has(const Value& key) const { return keys_.find(key) != KeyTable::kAbsent; }
  template <typename States = KeyStates>
  States& states() {
    return static_cast<States&>(*states_);
  }
  template <typename States = KeyStates>
  const States& states() const {
    return static_cast<const States&>(*states_);
  }
  size_t bytes() const;
  /// Of a table that expires.
  void prefetch(uint32_t id) const {
    __builtin_prefetch(&key(id));
    __builtin_prefetch(&expiries_[id]);
  }

  /// Writes the numbers of the keys to `ids`, making room for those that are new.
  void intern(std::span<const Value> keys, uint32_t* ids);
  uint32_t intern(const Value& key);
  /// Adds all of another.
  void merge(const StateTable& other);

  /// To be called for every key whose state is changed through `states`.
  void note_change(uint32_t id) {
    if (id < logged_) changed_[id / 64] |= uint64_t{1} << id % 64;
  }
  void note_changes(std::span<const uint32_t> ids) {
    for (size_t i = 0; logged_ > 0 && i < ids.size(); ++i) note_change(ids[i]);
  }

  int64_t expiry(uint32_t id) const { return expiries_[id]; }
  /// Notes a change.
  void keep_until(uint32_t id, int64_t time) {
    expiries_[id] = time;
    note_change(id);
  }
  void erase(uint32_t id);
  /// Gives the other keys new numbers. No change may be waiting for a log.
  void drop_expired(int64_t now);

  /// As KeyStates, with the expiry. Of one that has expired by `now` only that is said.
  void save(uint32_t id, std::string& out, int64_t now) const;
  void load(uint32_t id, std::string_view saved);
  /// Of what a table that expires has saved.
  static int64_t expiry_in(std::string_view saved);
  static std::string_view state_in(std::string_view saved);

 private:
  friend class ChangeLog;

  void make_room_for_keys();

  KeyTable keys_;
  std::unique_ptr<KeyStates> states_;
  bool expires_;
  Buffer<int64_t> expiries_;

  /// What a log knows it by; 0 until it does.
  uint64_t serial_ = 0;
  /// The keys from this number on are new to the log. The others have a bit each.
  size_t logged_ = 0;
  std::vector<uint64_t> changed_;
  /// The keys below this number may be only in the log's older part.
  size_t unswept_ = 0;
};

}  // namespace storm
