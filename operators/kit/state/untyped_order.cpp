#include "operators/kit/state/untyped_order.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "operators/kit/types/untyped.h"

namespace storm {

size_t UntypedOrder::find_telling(std::span<const Value> values) const {
  auto is_number = [last = Value()](const Value& value) mutable {
    const bool repeats = value.low_bits() == last.low_bits() && value.high_bits() == last.high_bits();
    last = value;
    return !repeats && spells_number(value);
  };
  auto found = std::ranges::find_if(values, is_number);
  if (found == values.end() && by() == By::Undecided)
    found = std::ranges::find_if(values, [](const Value& value) { return !as_number(value); });
  return static_cast<size_t>(found - values.begin());
}

void UntypedOrder::decide(const Value& value, const std::string& place) {
  const bool is_number = spells_number(value);
  const std::scoped_lock lock(mutex_);
  if (by() == By::Text && is_number) throw RunError(place + describe_mix(value));
  if (by() != By::Undecided) return;
  witness_ = describe(value);
  by_ = is_number ? By::Number : By::Text;
}

std::optional<std::string> UntypedOrder::objection(const Value& value) const {
  if (by() != By::Number || as_number(value)) return std::nullopt;
  return describe_mix(value);
}

void UntypedOrder::adopt(const Value& value) {
  survey({&value, 1}, [](size_t /*position*/) { return std::string(); });
  if (const std::optional<std::string> cause = objection(value)) throw RunError(*cause);
}

void UntypedOrder::save(UntypedOrder* order, ByteWriter& state) {
  const By by = order == nullptr ? By::Undecided : order->by();
  state.put_count(static_cast<uint64_t>(by));
  state.put_bytes(by == By::Undecided ? "" : order->witness_);
}

void UntypedOrder::restore(UntypedOrder* order, ByteReader& state) {
  const auto by = static_cast<By>(state.index(static_cast<size_t>(By::Text) + 1));
  const std::string_view witness = state.bytes();
  if (order == nullptr || by == By::Undecided) return;
  order->witness_ = repair_utf8(witness);
  order->by_ = by;
}

std::string UntypedOrder::describe_mix(const Value& value) const {
  return fmt::format(
      "{} is {}, but it has also been {}, and numbers and words have no common order; say which it holds "
      "with \"types\" where it is parsed",
      quote(field_), describe(value), witness_);
}

std::shared_ptr<UntypedOrder> shared_order(const std::string& field, Context& context) {
  auto& orders = *context.setup().shared<std::map<std::string, std::shared_ptr<UntypedOrder>>>();
  return orders.try_emplace(field, std::make_shared<UntypedOrder>(field)).first->second;
}

}  // namespace storm
