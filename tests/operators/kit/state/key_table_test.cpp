#include "operators/kit/state/key_table.h"

#include <map>

#include "tests/support/catch.h"
#include "tests/support/values.h"

namespace storm::test {
namespace {

struct ByValue {
  bool operator()(const Value& left, const Value& right) const { return compare(left, right) < 0; }
};

TEST_CASE("KeyTable numbers keys as a map does") {
  RandomValues random(1);
  Dice dice(1);
  KeyTable table;
  std::map<Value, uint32_t, ByValue> numbers;
  for (int round = 0; round < 200; ++round) {
    const std::vector<Value> keys = random.next(dice.below(500));
    std::vector<uint32_t> expected(keys.size());
    std::ranges::transform(keys, expected.begin(), [&](const Value& key) {
      return numbers.try_emplace(key, static_cast<uint32_t>(numbers.size())).first->second;
    });
    std::vector<uint32_t> ids(keys.size());
    if (dice.one_in(4)) {
      std::ranges::transform(keys, ids.begin(), [&](const Value& key) { return table.intern(key); });
    } else {
      table.intern(keys, ids.data());
    }
    REQUIRE(ids == expected);
  }
  REQUIRE(table.size() == numbers.size());
  CHECK(std::ranges::all_of(numbers, [&](const auto& entry) {
    return std::is_eq(compare(table.keys()[entry.second], entry.first));
  }));
}

TEST_CASE("KeyTable keeps its own copy of long text") {
  KeyTable table;
  std::string text(40, 'a');
  table.intern(Value::of_text(text));
  std::ranges::fill(text, 'b');
  CHECK(table.keys()[0].as_text() == std::string(40, 'a'));
}

}  // namespace
}  // namespace storm::test
