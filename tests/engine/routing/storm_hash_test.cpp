#include "engine/routing/storm_hash.h"

#include "tests/support/targets.h"
#include "tests/support/values.h"

namespace storm::test {
namespace {

uint32_t plain_floor_mod(uint32_t hash, int64_t tasks) {
  return static_cast<uint32_t>((static_cast<int32_t>(hash) % tasks + tasks) % tasks);
}

TEST_CASE("keys hash and fall as they were measured to in Apache Storm") {
  struct Measured {
    std::vector<Value> key;
    int32_t hash;
    std::array<uint32_t, 3> tasks;
  };
  constexpr std::array<uint32_t, 3> kTaskCounts = {2, 3, 16};
  const std::vector<Measured> table = {
      {{Value::of_text("nathan")}, -1052620301, {1, 1, 3}},
      {{Value::of_text("jackson")}, -1837099662, {0, 0, 2}},
      {{Value::of_text("😀")}, 1772930, {0, 2, 2}},
      {{Value::of_int(42)}, 73, {1, 1, 9}},
      {{Value::of_int(-1)}, 31, {1, 1, 15}},
      {{Value()}, 31, {1, 1, 15}},
      {{Value::of_text("a"), Value::of_int(1)}, 3969, {1, 0, 1}},
  };
  on_every_target([&] {
    for (const Measured& measured : table) {
      uint32_t hash = 1;
      for (const Value& value : measured.key) mix_java_hashes({&value, 1}, {&hash, 1});
      CHECK(static_cast<int32_t>(hash) == measured.hash);
      for (size_t i = 0; i < kTaskCounts.size(); ++i) {
        uint32_t task = hash;
        floor_mod({&task, 1}, kTaskCounts[i]);
        CHECK(task == measured.tasks[i]);
      }
    }
  });
}

TEST_CASE("bools and floats hash as in Java, and a whole float as its int") {
  CHECK(java_hash(Value::of_bool(true)) == 1231);
  CHECK(java_hash(Value::of_bool(false)) == 1237);
  CHECK(java_hash(Value::of_float(1.5)) == 0x3FF80000);
  CHECK(java_hash(Value::of_float(42)) == 42);
}

TEST_CASE("vector hashing equals java_hash") {
  on_every_target([] {
    RandomValues random(1);
    for (size_t size = 0; size < 150; ++size) {
      const std::vector<Value> values = random.next(size);
      std::vector<uint32_t> hashes;
      std::vector<uint32_t> expected;
      for (const Value& value : values) {
        hashes.push_back(java_hash(random.next()));
        expected.push_back(31 * hashes.back() + java_hash(value));
      }
      mix_java_hashes(values, hashes);
      REQUIRE(hashes == expected);
    }
  });
}

TEST_CASE("floor_mod equals Java's") {
  Dice dice(2);
  for (uint32_t tasks = 1; tasks <= 4096; tasks += tasks < 70 ? 1 : 61) {
    std::vector<uint32_t> hashes = {0, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, tasks, 0 - tasks};
    for (size_t left = dice.below(200); left > 0; --left) {
      hashes.push_back(static_cast<uint32_t>(dice.between(0, UINT32_MAX)));
    }
    std::vector<uint32_t> expected = hashes;
    for (uint32_t& hash : expected) hash = plain_floor_mod(hash, tasks);
    floor_mod(hashes, tasks);
    REQUIRE(hashes == expected);
  }
}

}  // namespace
}  // namespace storm::test
