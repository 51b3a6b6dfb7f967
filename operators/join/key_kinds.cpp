#include "operators/join/key_kinds.h"

#include <fmt/core.h>

#include "engine/data/errors.h"
#include "engine/data/text.h"

namespace storm {

void KeyKinds::note(size_t side, size_t column, const Value& key, const std::string& place) {
  const JoinSide& owner = join_.sides[side];
  Sighting sighting{
      side, column, key.is_text(),
      fmt::format("the key {} of {} is the {} {}", quote(owner.schema.fields[owner.key[column]].name),
                  quote(owner.from), key.is_text() ? "text" : "number", describe(key))};
  const std::scoped_lock lock(mutex_);
  for (const Sighting& earlier : sightings_) {
    if (earlier.column != column) continue;
    if (earlier.side == side && earlier.is_text == sighting.is_text) return;
    if (earlier.side == side || earlier.is_text == sighting.is_text) continue;
    throw RunError(fmt::format("{}{}, but {}, and text never matches a number; {}", place, sighting.words,
                               earlier.words, kMixedKeysRemedy));
  }
  sightings_.push_back(std::move(sighting));
}

}  // namespace storm
