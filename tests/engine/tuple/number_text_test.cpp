#include "engine/tuple/number_text.h"

#include <fmt/format.h>

#include <cmath>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("an int is written as fmt writes it") {
  Dice dice(1);
  std::vector<int64_t> numbers = {INT64_MIN, INT64_MAX};
  for (int64_t power = 1; power <= INT64_MAX / 10; power *= 10)
    numbers.insert(numbers.end(), {power, 10 * power - 1, 10 * power, 1 - power});
  while (numbers.size() < 20'000)
    numbers.push_back(dice.between(INT64_MIN / 2, INT64_MAX / 2) >> dice.below(63));
  for (const int64_t number : numbers) REQUIRE(to_text(Value::of_int(number)) == fmt::format("{}", number));
}

TEST_CASE("a float is written as fmt writes it, with a point if it is whole") {
  Dice dice(1);
  std::vector<double> numbers = {0.0, -0.0, 1e-3, 1e-4,     1e-5,     999'999'999.999'999,
                                 1e9, 1e15, 1e16, INFINITY, 0.1 + 0.2};
  while (numbers.size() < 20'000) {
    const auto digits = static_cast<double>(dice.between(INT64_MIN / 2, INT64_MAX / 2) >> dice.below(63));
    numbers.insert(numbers.end(), {digits / std::pow(10, dice.below(9)), std::nextafter(digits / 100, 0)});
  }
  for (const double number : numbers) {
    const std::string digits = fmt::format("{}", number);
    REQUIRE(to_text(Value::of_float(number)) ==
            digits + (digits.find_first_of(".en") == std::string::npos ? ".0" : ""));
  }
}

}  // namespace
}  // namespace storm::test
