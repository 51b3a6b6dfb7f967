#include "operators/kit/aggregation/distinct_values.h"

#include <unordered_set>

#include "engine/tuple/bytes.h"
#include "engine/tuple/encoding.h"

namespace storm {
namespace {

std::string packed_key(const Value& value) {
  std::string packed;
  std::string room;
  pack(packed, as_key(value, room));
  return packed;
}

}  // namespace

void DistinctValues::add(const Value& value) {
  insert(packed_key(value));
}

void DistinctValues::insert(const std::string& packed) {
  const auto [entry, is_new] = seen_.try_emplace(packed, 0);
  ++entry->second;
  if (is_new) bytes_ += kNodeBytes + packed.size();
}

void DistinctValues::merge(const DistinctValues& other) {
  for (const auto& [packed, count] : other.seen_) insert(packed);
  unspelt_.insert(unspelt_.end(), other.unspelt_.begin(), other.unspelt_.end());
}

void DistinctValues::retract(const DistinctValues& other) {
  for (const auto& [packed, count] : other.seen_) {
    const auto entry = seen_.find(packed);
    if (--entry->second > 0) continue;
    bytes_ -= kNodeBytes + packed.size();
    seen_.erase(entry);
  }
  unspelt_.erase(unspelt_.begin(), unspelt_.begin() + std::ssize(other.unspelt_));
}

size_t DistinctValues::count() const {
  if (unspelt_.empty()) return seen_.size();
  std::unordered_set<std::string> others;
  for (const Value& number : unspelt_) others.insert(packed_key(number));
  for (const auto& [seen, count] : seen_) {
    std::string_view packed = seen;
    if (const std::optional<Value> number = number_in(unpack(packed))) others.erase(packed_key(*number));
  }
  return seen_.size() + others.size();
}

// Numbers before a null have no spelling.
void DistinctValues::save(std::string& out) const {
  for (const Value& number : unspelt_) pack(out, number);
  pack(out, Value());
  for (const auto& [packed, count] : seen_) out += packed;
}

DistinctValues DistinctValues::restore(std::string_view bytes) {
  DistinctValues restored;
  bool spelt = false;
  for (ByteReader in(bytes); !in.empty();) {
    const Value value = in.value();
    if (value.is_null()) {
      spelt = true;
    } else if (value.is_number() && !spelt) {
      restored.unspelt_.push_back(value);
    } else {
      restored.add(value);
    }
  }
  return restored;
}

}  // namespace storm
