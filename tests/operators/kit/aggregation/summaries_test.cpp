#include <fmt/core.h>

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

std::string sum_of(const std::vector<std::string>& terms) {
  ExactSum total;
  for (const std::string& term : terms) {
    ExactSum one;
    one.add(Value::of_text(term));
    std::string saved;
    one.save(saved);
    total.merge(ExactSum::restore(saved));
  }
  const std::optional<Value> sum = total.total();
  return sum ? to_text(*sum) : "overflow";
}

TEST_CASE("sums of decimal text are exact") {
  CHECK(sum_of({"0.10", "0.20"}) == "0.3");
  CHECK(sum_of({"-0.1", "-0.2", "+0.05"}) == "-0.25");
  CHECK(sum_of({"1e300", "0.1", "-1E300"}) == "0.1");
  CHECK(sum_of({"1.5", " 1.5 "}) == "3.0");
  CHECK(sum_of({"007", "-9"}) == "-2");
  CHECK(sum_of({"0.1000000000000000000000000001", "-0.1"}) == "1e-28");
  CHECK(sum_of({"9223372036854775807", "1", "-2"}) == "9223372036854775806");
  CHECK(sum_of({"9223372036854775807", "1"}) == "overflow");
  CHECK(sum_of({"100000000000000000000", "-99999999999999999999"}) == "1");
}

TEST_CASE("percentiles are within 1%") {
  Dice dice(7);
  std::vector<int64_t> values;
  std::string rows;
  for (int i = 0; i < 2000; ++i) {
    values.push_back(dice.between(-1000, 9000) * dice.between(1, 100'000));
    rows += fmt::format("{},", values.back());
  }
  std::ranges::sort(values);
  for (const size_t percent : {1, 25, 50, 99, 100}) {
    const Ran ran = run(fmt::format(R"yaml(
spouts: [{{id: rows, type: values, options: {{fields: n, rows: [{}]}}}}]
bolts: [{{id: p, type: aggregate, options: {{compute: {{p: p{}(n)}}}}}}]
streams: [{{from: rows, to: p}}])yaml",
                                    rows, percent));
    const int64_t exact = values[values.size() * percent / 100 - 1];
    CHECK(std::abs(std::stoll(ran.out) - exact) <= std::abs(exact) / 100);
  }
}

}  // namespace
}  // namespace storm::test
