#include "operators/kit/aggregation/pick_state.h"

#include "engine/tuple/bytes.h"
#include "engine/tuple/nested.h"
#include "operators/kit/types/untyped.h"

namespace storm::aggregators {
namespace {

Value unpacked(std::string_view packed) {
  return packed.empty() ? Value() : unpack(packed);
}

Value key_of(const Value& pair, const Computation& computation) {
  const Value key = pair.is_nested() ? find_item(pair, 0).value_or(Value()) : Value();
  if (key.is_text() && key.as_text().empty()) return {};
  return computation.order || key.is_number() ? as_number(key).value_or(key) : key;
}

Value picked_in(const Value& pair) {
  return pair.is_nested() ? find_item(pair, 1).value_or(Value()) : Value();
}

}  // namespace

void PickState::add(const Value& pair, const Computation& computation) {
  const Value key = key_of(pair, computation);
  if (key.is_null()) return;
  if (!best_.empty()) {
    const Value best = unpacked(best_);
    const Value best_key = key_of(best, computation);
    const bool are_numbers = computation.order && spells_number(key) && spells_number(best_key);
    std::weak_ordering order = are_numbers ? compare_numbers(key, best_key) : compare(key, best_key);
    if (std::is_eq(order)) order = compare(picked_in(pair), picked_in(best));
    if (std::is_eq(order)) order = pair.bytes() <=> best.bytes();
    if (std::is_eq(order) || std::is_gt(order) != (computation.function == Function::MaxBy)) return;
  }
  best_.clear();
  pack(best_, pair);
}

void PickState::merge(const PickState& other, const Computation& computation) {
  add(unpacked(other.best_), computation);
}

void PickState::restore(std::string_view bytes, const Computation& computation) {
  if (bytes.empty()) return;
  const Value pair = ByteReader(bytes).value();
  ByteReader::require(pair.kind() == Kind::List);
  if (computation.order) computation.order->adopt(find_item(pair, 0).value_or(Value()));
  add(pair, computation);
}

Value PickState::result(const Computation& /*computation*/) const {
  return picked_in(unpacked(best_));
}

}  // namespace storm::aggregators
