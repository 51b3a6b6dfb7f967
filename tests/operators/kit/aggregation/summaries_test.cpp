#include <algorithm>
#include <cmath>

#include "operators/kit/aggregation/exact_sum.h"
#include "operators/kit/aggregation/percentiles.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

/// Of the values in a random order, by way of parts that are saved, restored and merged.
template <typename Summary>
Summary summarize_in_parts(std::vector<Value> values, Dice& dice) {
  for (size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[dice.below(i)]);
  std::vector<Summary> parts(1 + dice.below(4));
  for (const Value& value : values) parts[dice.below(parts.size())].add(value);
  Summary whole;
  for (const Summary& part : parts) {
    std::string saved;
    part.save(saved);
    whole.merge(Summary::restore(saved));
  }
  return whole;
}

TEST_CASE("a sum of prices is that of their cents, in any order") {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    std::vector<Value> values = {Value::of_float(1e30), Value::of_float(-1e30)};
    int64_t cents = 0;
    for (size_t count = dice.below(40); count > 0; --count) {
      const int64_t price = dice.between(-99'999, 99'999) * dice.pick<int64_t>({1, 1, 9'999'999});
      cents += price;
      values.push_back(Value::of_float(static_cast<double>(price) / 100));
    }
    CAPTURE(seed);
    const Value total = summarize_in_parts<ExactSum>(values, dice).total().value_or(Value());
    REQUIRE(total.as_float() == static_cast<double>(cents) / 100);
  }
}

TEST_CASE("a percentile is the nearest rank, and past 1,000 values within 1% of it and of the spread") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const auto base = dice.pick<int64_t>({0, -500'000, 1'772'442'300'000});
    std::vector<int64_t> sorted(dice.pick<size_t>({1, 7, 1000, 2500}));
    std::vector<Value> values;
    for (int64_t& number : sorted) {
      number = base + dice.between(0, int64_t{1} << dice.between(10, 24));
      values.push_back(Value::of_int(number));
    }
    std::ranges::sort(sorted);
    const auto one = summarize_in_parts<Percentiles>(values, dice);
    const auto other = summarize_in_parts<Percentiles>(values, dice);
    for (const size_t percent : {0U, 1U, 25U, 50U, 99U, 100U}) {
      const int64_t exact = sorted[std::max<size_t>(1, (percent * sorted.size() + 99) / 100) - 1];
      const bool is_exact = sorted.size() <= Percentiles::kMostExact || percent % 100 == 0;
      const int64_t leeway = is_exact ? 0 : std::min(std::abs(exact), sorted.back() - sorted.front()) / 100;
      const int64_t found = one.at(static_cast<double>(percent)).as_int();
      CAPTURE(seed, percent, exact, found);
      REQUIRE(std::abs(found - exact) <= leeway);
      REQUIRE(found == other.at(static_cast<double>(percent)).as_int());
    }
  }
}

}  // namespace
}  // namespace storm::test
