#include "tests/support/values.h"

#include <algorithm>
#include <cmath>

#include "engine/tuple/nested.h"

namespace storm::test {

Value RandomValues::next() {
  constexpr int64_t kLastExact = int64_t{1} << 53;
  static const std::vector<int64_t> kInts = {INT64_MIN,  INT64_MAX,      INT32_MIN,
                                             kLastExact, kLastExact + 1, -kLastExact - 1};
  static const std::vector<double> kFloats = {0.0,    -0.0,    0x1p53,   -0x1p53,   0x1p63, -0x1p63,
                                              1e-300, -1e-300, HUGE_VAL, -HUGE_VAL, NAN,    -NAN};
  switch (dice_.below(10)) {
    case 0:
      return dice_.one_in(3) ? Value() : Value::of_bool(dice_.one_in(2));
    case 1:
      return Value::of_int(dice_.between(-300, 300));
    case 2:
      return Value::of_int(dice_.pick(kInts));
    case 3:
      return Value::of_float(static_cast<double>(dice_.between(-600, 600)) / 2);
    case 4:
      return Value::of_float(dice_.pick(kFloats));
    case 5:
      return nested();
    default:
      return text();
  }
}

std::vector<Value> RandomValues::next(size_t count) {
  std::vector<Value> values(count);
  std::ranges::generate(values, [&] { return next(); });
  return values;
}

Value RandomValues::text() {
  static const std::vector<std::string> kAscii = {"a", "b", "Aa", "BB", "~", "\x01", std::string(1, '\0')};
  static const std::vector<std::string> kWide = {"é", "я", "中", "\uFFFD", "😀"};
  std::string& text = texts_.emplace_back();
  const bool is_ascii = dice_.one_in(2);
  for (size_t left = dice_.below(dice_.one_in(2) ? 4 : 20); left > 0; --left) {
    text += dice_.pick(is_ascii || dice_.one_in(2) ? kAscii : kWide);
  }
  return Value::of_text(text);
}

Value RandomValues::nested() {
  const bool is_map = dice_.one_in(2);
  NestedWriter out(texts_.emplace_back());
  const size_t opened = out.open(is_map ? Kind::Map : Kind::List);
  for (size_t left = dice_.below(4); left > 0; --left) {
    if (is_map) out.add(Value::of_text(dice_.pick<std::string>({"a", "b", "é", ""})));
    out.add(dice_.one_in(2) ? next() : dice_.pick<Value>({Value(), Value::of_int(1), Value::of_float(1)}));
  }
  is_map ? out.close_merging(opened) : out.close(opened);
  return out.value();
}

}  // namespace storm::test
