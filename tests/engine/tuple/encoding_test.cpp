#include "engine/tuple/encoding.h"

#include <cmath>

#include "engine/tuple/bytes.h"
#include "tests/support/catch.h"
#include "tests/support/values.h"

namespace storm::test {
namespace {

int sign(std::weak_ordering order) {
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

TEST_CASE("values are ordered null, bools, numbers, NaN, text") {
  const std::vector<Value> ascending = {Value(),
                                        Value::of_bool(false),
                                        Value::of_bool(true),
                                        Value::of_float(-HUGE_VAL),
                                        Value::of_int(INT64_MIN),
                                        Value::of_float(0.5),
                                        Value::of_float(0x1p53),
                                        Value::of_int((int64_t{1} << 53) + 1),
                                        Value::of_int(INT64_MAX),
                                        Value::of_float(0x1p63),
                                        Value::of_float(NAN),
                                        Value::of_text(""),
                                        Value::of_text("Z"),
                                        Value::of_text("a"),
                                        Value::of_text("\uFFFD"),
                                        Value::of_text("😀")};
  for (size_t i = 0; i < ascending.size(); ++i) {
    for (size_t j = 0; j < ascending.size(); ++j) {
      CAPTURE(i, j);
      REQUIRE(sign(compare(ascending[i], ascending[j])) == sign(i <=> j));
    }
  }
}

TEST_CASE("sort keys of two columns order as compare does") {
  const Direction direction = GENERATE(Direction::Ascending, Direction::Descending);
  const auto key_of = [&](const std::vector<Value>& row) {
    std::string key;
    append_sort_key(key, row[0], direction);
    append_sort_key(key, row[1]);
    return key;
  };
  RandomValues random(1);
  for (int round = 0; round < 20'000; ++round) {
    const std::vector<Value> left = random.next(2);
    const std::vector<Value> right = random.next(2);
    const int first = sign(compare(left[0], right[0])) * (direction == Direction::Ascending ? 1 : -1);
    CAPTURE(describe(left[0]), describe(left[1]), describe(right[0]), describe(right[1]));
    REQUIRE(sign(key_of(left) <=> key_of(right)) == (first != 0 ? first : sign(compare(left[1], right[1]))));
  }
}

TEST_CASE("values are the same key exactly if neither comes before the other") {
  const auto packed_key = [](const Value& value) {
    std::string room;
    std::string packed;
    pack(packed, as_key(value, room));
    return packed;
  };
  RandomValues random(3);
  const std::vector<Value> values = random.next(400);
  for (const Value& left : values) {
    for (const Value& right : values) {
      if ((packed_key(left) == packed_key(right)) != std::is_eq(compare(left, right)))
        FAIL(describe(left) << " and " << describe(right));
    }
  }
}

TEST_CASE("a list or a map that is damaged is not read") {
  using namespace std::string_literals;
  CHECK(to_text(ByteReader("\6\5\4\1a\2\2"s).value()) == R"({"a":1})");
  for (const std::string& bytes : {"\5\1\4"s, "\5\3\4\1\xFF"s, "\6\3\4\1a"s, "\6\3\2\2\0"s, "\5\1\7"s})
    CHECK_THROWS_AS(ByteReader(bytes).value(), DamagedBytes);
}

TEST_CASE("packed values come back equal") {
  RandomValues random(2);
  const std::vector<Value> values = random.next(2000);
  std::string packed;
  for (const Value& value : values) pack(packed, value);
  std::string_view rest = packed;
  for (const Value& value : values) REQUIRE(sign(compare(unpack(rest), value)) == 0);
  CHECK(rest.empty());
}

}  // namespace
}  // namespace storm::test
