#include "operators/kit/aggregation/distinct_values.h"

#include <set>

#include "engine/tuple/encoding.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"
#include "tests/support/values.h"

namespace storm::test {
namespace {

TEST_CASE("distinct values are counted as a set of their keys does, also merged and saved") {
  RandomValues random(1);
  Dice dice(1);
  std::array<DistinctValues, 2> halves;
  std::set<std::string> plain;
  for (int round = 0; round < 6000; ++round) {
    const int64_t number =
        dice.between(-900, 900) + dice.pick<int64_t>({0, int64_t{1} << 62, -(int64_t{1} << 62)});
    const std::string digits = std::to_string(number % 1000) + std::string(dice.below(7), '\0');
    const Value value = dice.pick<Value>({random.next(), Value::of_int(number), Value::of_text(digits),
                                          Value::of_float(static_cast<double>(number))});
    if (value.is_null()) continue;
    halves[dice.below(2)].add(value);
    std::string room;
    std::string key;
    pack(key, as_key(value, room));
    plain.insert(key);
  }
  SlidingDistinctValues sliding;
  for (const DistinctValues& half : halves) sliding.merge(half);
  CHECK(sliding.count() == plain.size());
  sliding.retract(halves[0]);
  CHECK(sliding.count() == halves[1].count());

  std::string saved;
  halves[1].save(saved);
  halves[0].merge(DistinctValues::restore(saved));
  CHECK(halves[0].count() == plain.size());
}

TEST_CASE("a few long values are counted and saved, and take little more room than their text") {
  DistinctValues values;
  for (size_t count = 1; count <= 20; ++count) {
    for (size_t size = 0; size < count; ++size) values.add(Value::of_text(std::string(12 + size, 'a')));
    std::string saved;
    values.save(saved);
    CHECK(values.count() == count);
    CHECK(DistinctValues::restore(saved).count() == count);
    CHECK(values.extra_bytes() > saved.size());
    if (count < 4) CHECK(values.extra_bytes() < 200);
  }
}

}  // namespace
}  // namespace storm::test
