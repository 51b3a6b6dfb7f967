#include "operators/kit/state/state_table.h"

#include "engine/api/saved_time.h"
#include "engine/tuple/encoding.h"

namespace storm {
namespace {

/// How long a saved key lasts. The last is followed by the time.
enum class Lasting : char { Gone, ForEver, Until };

int64_t take_expiry(std::string_view& saved) {
  ByteReader::require(!saved.empty());
  const auto lasting = static_cast<Lasting>(saved.front());
  saved.remove_prefix(1);
  if (lasting == Lasting::Gone) return kBeforeAllTime;
  if (lasting == Lasting::ForEver) return kAfterAllTime;
  ByteReader in(saved);
  const int64_t expiry = saved_finite_time(in);
  saved = in.rest();
  return expiry;
}

}  // namespace

size_t StateTable::bytes() const {
  constexpr size_t kFixedBytes = 512;
  return kFixedBytes + keys_.bytes() + states_->bytes() + expiries_.size() * sizeof(int64_t);
}

void StateTable::make_room_for_keys() {
  states_->resize(size());
  if (expires_) expiries_.resize(size(), kBeforeAllTime);
}

void StateTable::intern(std::span<const Value> keys, uint32_t* ids) {
  if (keys.size() == 1) {
    *ids = intern(keys.front());
    return;
  }
  const size_t before = size();
  keys_.intern(keys, ids);
  if (size() > before) make_room_for_keys();
}

uint32_t StateTable::intern(const Value& key) {
  const size_t before = size();
  const uint32_t id = keys_.intern(key);
  if (size() > before) make_room_for_keys();
  return id;
}

void StateTable::merge(const StateTable& other) {
  Buffer<uint32_t> ids;
  ids.resize(other.size());
  intern(other.keys(), ids.data());
  states_->merge(*other.states_, ids);
  note_changes(ids);
}

void StateTable::erase(uint32_t id) {
  states_->reset(id);
  keep_until(id, kBeforeAllTime);
}

void StateTable::drop_expired(int64_t now) {
  KeyTable kept;
  for (uint32_t id = 0; id < size(); ++id) {
    if (expiries_[id] < now) continue;
    const uint32_t place = kept.intern(key(id));
    if (place != id) states_->renumber(id, place);
    expiries_[place] = expiries_[id];
  }
  keys_ = std::move(kept);
  make_room_for_keys();
  logged_ = std::min(logged_, size());
  unswept_ = std::min(unswept_, size());
}

void StateTable::save(uint32_t id, std::string& out, int64_t now) const {
  if (expires_) {
    const int64_t expiry = expiries_[id];
    const bool is_gone = expiry < now || expiry == kBeforeAllTime;
    out += static_cast<char>(is_gone                   ? Lasting::Gone
                             : expiry == kAfterAllTime ? Lasting::ForEver
                                                       : Lasting::Until);
    if (is_gone) return;
    if (expiry != kAfterAllTime) pack_unsigned(out, to_zigzag(expiry));
  }
  states_->save(id, out);
}

void StateTable::load(uint32_t id, std::string_view saved) {
  if (expires_) expiries_[id] = take_expiry(saved);
  if (!expires_ || expiries_[id] != kBeforeAllTime) states_->load(id, saved);
  note_change(id);
}

std::string_view StateTable::state_in(std::string_view saved) {
  take_expiry(saved);
  return saved;
}

int64_t StateTable::expiry_in(std::string_view saved) {
  return take_expiry(saved);
}

}  // namespace storm
