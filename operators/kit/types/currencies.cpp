#include "operators/kit/types/currencies.h"

#include <algorithm>

#include "engine/base/text.h"

namespace storm {

std::string Currencies::settle(const std::string& field, const std::string& sign) {
  const std::scoped_lock lock(mutex_);
  return signs_.try_emplace(field, sign).first->second;
}

bool Currencies::agree_on(const Currencies& other) {
  const std::scoped_lock lock(mutex_);
  const auto agrees = [&](const auto& entry) {
    return !signs_.contains(entry.first) || signs_.at(entry.first) == entry.second;
  };
  if (!std::ranges::all_of(other.signs_, agrees)) return false;
  signs_.insert(other.signs_.begin(), other.signs_.end());
  return true;
}

void Currencies::save(ByteWriter& state) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [field, sign] : signs_) {
    state.put_bytes(field);
    state.put_bytes(sign);
  }
}

void Currencies::restore(ByteReader& state) {
  while (!state.empty()) {
    const std::string field(state.bytes());
    ByteReader::require(is_utf8(settle(field, std::string(state.bytes()))));
  }
}

}  // namespace storm
