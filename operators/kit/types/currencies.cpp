#include "operators/kit/types/currencies.h"

#include "engine/base/text.h"

namespace storm {

std::string Currencies::settle(const std::string& field, const std::string& sign) {
  const std::scoped_lock lock(mutex_);
  return signs_.try_emplace(field, sign).first->second;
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
