#include "operators/kit/join/key_kinds.h"

#include <fmt/core.h>

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {

void KeyKinds::note(size_t side, size_t column, const Value& key, const std::string& place) {
  const JoinSide& owner = join_.sides[side];
  Example example{
      side, column, key.is_text(),
      fmt::format("the key {} of {} is the {} {}", quote(owner.schema.fields[owner.key[column]].name),
                  quote(owner.from), key.is_text() ? "text" : "number", describe(key))};
  const std::scoped_lock lock(mutex_);
  for (const Example& earlier : examples_) {
    if (earlier.column != column) continue;
    if (earlier.side == side && earlier.is_text == example.is_text) return;
    if (earlier.side == side || earlier.is_text == example.is_text) continue;
    throw RunError(fmt::format("{}{}, but {}, and text never matches a number; {}", place, example.words,
                               earlier.words, kMixedKeysRemedy));
  }
  examples_.push_back(std::move(example));
}

void KeyKinds::save(StateWriter& state) {
  const std::scoped_lock lock(mutex_);
  state.put_count(examples_.size());
  for (const Example& example : examples_) {
    state.put_count(example.side);
    state.put_count(example.column);
    state.put_flag(example.is_text);
    state.put_bytes(example.words);
  }
}

void KeyKinds::restore(StateReader& state) {
  const std::scoped_lock lock(mutex_);
  examples_.clear();
  for (size_t count = state.length(); count > 0; --count) {
    examples_.push_back({state.index(join_.sides.size()), state.index(join_.compare.size()), state.flag(),
                         std::string(state.bytes())});
    ByteReader::require(is_utf8(examples_.back().words));
  }
}

}  // namespace storm
