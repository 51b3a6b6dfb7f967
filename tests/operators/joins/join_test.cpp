#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/base/text.h"
#include "operators/kit/join/join_keys.h"
#include "operators/kit/sort/record.h"
#include "operators/kit/sort/row_codec.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

struct Row {
  /// As YAML. A whole float such as `3.0` is the same key as that int.
  std::vector<std::string> key;
  std::string value;
};
using Table = std::vector<Row>;
using Key = std::vector<std::optional<double>>;

struct Join {
  std::vector<Table> tables;
  std::vector<bool> required;
  size_t key_width = 1;
  bool nulls_distinct = false;
  bool descending = false;
};

Key key_of(const Row& row) {
  Key key;
  for (const std::string& part : row.key)
    key.push_back(part == "null" ? std::nullopt : std::optional(std::stod(part)));
  return key;
}

std::string printed(const Row& row) {
  std::string line;
  for (const std::string& part : row.key) line += (part == "null" ? "" : part) + "\t";
  return line + row.value;
}

/// The rows of one key by nested loops. `only` is the one table that may have it, if it matches no other.
std::vector<std::string> product(const Join& join, const Key& key, std::optional<size_t> only) {
  std::vector<std::string> lines = {""};
  bool found = false;
  for (size_t side = 0; side < join.tables.size(); ++side) {
    std::vector<std::string> matches;
    for (const Row& row : join.tables[side]) {
      if (key_of(row) == key && only.value_or(side) == side) matches.push_back(printed(row));
    }
    found = found || !matches.empty();
    if (matches.empty() && !join.required[side]) matches.emplace_back(join.key_width, '\t');
    std::vector<std::string> longer;
    for (const std::string& line : lines) {
      for (const std::string& match : matches)
        longer.push_back(fmt::format("{}{}{}", line, side > 0 ? "\t" : "", match));
    }
    lines = longer;
  }
  return found ? lines : std::vector<std::string>();
}

std::vector<std::string> nested_loop_join(const Join& join) {
  std::vector<Key> keys;
  for (const Table& table : join.tables) std::ranges::transform(table, std::back_inserter(keys), key_of);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  if (join.descending) std::ranges::reverse(keys);
  std::vector<std::string> lines;
  for (const Key& key : keys) {
    const bool alone = join.nulls_distinct && std::ranges::count(key, std::optional<double>()) > 0;
    for (size_t side = 0; side < (alone ? join.tables.size() : 1); ++side)
      std::ranges::copy(product(join, key, alone ? std::optional(side) : std::nullopt),
                        std::back_inserter(lines));
  }
  return lines;
}

Join random_join(Dice& dice) {
  Join join{.key_width = dice.pick<size_t>({0, 1, 1, 1, 2}),
            .nulls_distinct = dice.one_in(2),
            .descending = dice.one_in(4)};
  const std::vector<std::string> parts = {"null", "-7", "0", "1", "2", "2.0", "2.5", "3", "300", "70000"};
  for (int64_t sides = dice.between(2, 4); sides > 0; --sides) {
    Table& table = join.tables.emplace_back(dice.below(join.key_width == 0 ? 5 : 25));
    for (Row& row : table) {
      for (size_t i = 0; i < join.key_width; ++i) row.key.push_back(dice.pick(parts));
      row.value =
          fmt::format("v{}{}", dice.below(1000), std::string(dice.pick<size_t>({0, 0, 12, 300}), 'x'));
    }
    join.required.push_back(dice.one_in(2));
  }
  return join;
}

std::string kind_of(const std::vector<bool>& required) {
  if (std::ranges::count(required, true) == 0) return "join: outer";
  if (std::ranges::count(required, false) == 0) return "join: inner";
  if (required.size() == 2) return required.front() ? "join: left" : "join: right";
  std::vector<std::string> flags;
  flags.reserve(required.size());
  for (const bool flag : required) flags.emplace_back(flag ? "true" : "false");
  return fmt::format("join: mixed, required: [{}]", storm::join(flags));
}

std::string topology_of(const Join& join, std::string_view type, int64_t tasks, const std::string& options) {
  std::vector<std::string> key;
  key.reserve(join.key_width);
  for (size_t i = 0; i < join.key_width; ++i) key.push_back(fmt::format("k{}", i));
  const auto with_last = [](std::vector<std::string> items, const std::string& last) {
    items.push_back(last);
    return fmt::format("[{}]", storm::join(items));
  };
  std::string spouts;
  std::string inputs;
  std::string streams;
  for (size_t side = 0; side < join.tables.size(); ++side) {
    std::vector<std::string> rows;
    for (const Row& row : join.tables[side]) rows.push_back(with_last(row.key, row.value));
    spouts += fmt::format("{{id: in{}, type: values, options: {{fields: {}, rows: [{}]}}}}, ", side,
                          with_last(key, "v"), storm::join(rows));
    inputs += fmt::format("{{from: in{0}, key: [{1}], prefix: in{0}_}}, ", side, storm::join(key));
    streams += fmt::format("{{from: in{}, to: join}}, ", side);
  }
  const std::vector<std::string> compare(join.key_width, join.descending ? "-natural" : "natural");
  return fmt::format(
      "spouts: [{}]\nstreams: [{}]\n"
      "bolts: [{{id: join, type: {}, parallelism: {}, options: {{inputs: [{}], {}, nulls: {}, compare: [{}], "
      "{}}}}}]\n",
      spouts, streams, type, tasks, inputs, kind_of(join.required),
      join.nulls_distinct ? "distinct" : "equal", storm::join(compare), options);
}

TEST_CASE("every kind of join gives what nested loops do") {
  Dice dice(11);
  for (int trial = 0; trial < 150; ++trial) {
    const Join join = random_join(dice);
    const bool hashes = dice.one_in(3);
    const int64_t tasks = dice.one_in(2) ? 1 : dice.between(2, 6);
    const std::string options =
        fmt::format("spill-threshold: {}, memory: {}", dice.pick<int>({1, 1, 2, 10'000}),
                    hashes ? "16MiB" : dice.pick<std::string>({"1B", "8KiB", "16MiB"}));
    const std::string yaml =
        topology_of(join, hashes ? "hash-join" : "co-group", tasks, options) +
        fmt::format("config: {{storm-run.batch.size: {}}}", dice.pick<int>({1, 7, 1000}));
    INFO(yaml);
    std::vector<std::string> expected = nested_loop_join(join);
    const bool ordered = tasks == 1 && !hashes;
    if (!ordered) std::ranges::sort(expected);
    const Ran ran = run(yaml);
    REQUIRE((ordered ? ran.lines() : ran.sorted_lines()) == expected);
  }
}

/// Key k0 has about half of the rows of `many`, and one row of `few`.
std::string skewed_join(const std::string& inputs, const std::string& options) {
  return fmt::format(R"(
spouts:
  - {{id: many, type: generator, options: {{count: 12000, keys: 50, hot: {{k0: 0.5}}}}}}
  - {{id: few, type: values, options: {{fields: [name], rows: [[k0], [k1]]}}}}
bolts: [{{id: join, type: co-group, parallelism: 2, options: {{inputs: {}, {}}}}}]
streams: [{{from: many, to: join}}, {{from: few, to: join}}]
)",
                     inputs, options);
}

/// The word behind `lead` in a note.
std::string word_after(const std::string& note, const std::string& lead) {
  const size_t found = note.find(lead);
  REQUIRE(found != std::string::npos);
  const size_t start = found + lead.size();
  return note.substr(start, note.find_first_of(";\n", start) - start);
}

TEST_CASE("what the note of a spill advises does avoid it") {
  const std::string few_first = "[{from: few}, {from: many}]";
  const Ran tight = run(skewed_join(few_first, "memory: 64KiB, spill-threshold: 100"));
  INFO(tight.log);
  CHECK(std::ranges::count(tight.log, '\n') == 1);
  const std::string memory = "memory: " + word_after(tight.log, "\"memory\" to ");
  const std::string threshold = "spill-threshold: " + word_after(tight.log, "\"spill-threshold\" to ");

  const Ran raised = run(skewed_join(few_first, memory + ", " + threshold));
  CHECK(raised.log.empty());
  CHECK(raised.sorted_lines() == tight.sorted_lines());

  CHECK(tight.log.find("put \"many\" first") != std::string::npos);
  CHECK(run(skewed_join("[{from: many}, {from: few}]", memory + ", spill-threshold: 100")).log.empty());
}

TEST_CASE("a buffer's iterators over rows on disk do not disturb each other") {
  const std::string buffer = R"(fields: [agreed], buffer: "function group(key, inputs)
    local behind, last, agreed = inputs[2](), nil, true
    for row in inputs[2]() do
      if last then agreed = agreed and behind().seq == last and last < row.seq end
      last = row.seq
    end
    if key[1] == 'k0' then emit(agreed and behind().seq == last and behind() == nil) end
  end")";
  const Ran ran = run(skewed_join("[{from: few}, {from: many}]", "spill-threshold: 1, " + buffer));
  CHECK(ran.out == "true\n");
}

TEST_CASE("join keys sort as their values do") {
  std::vector<Value> values = {Value(), Value::of_bool(false), Value::of_bool(true), Value::of_text(""),
                               Value::of_text("1")};
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{1} << 53, int64_t{1} << 54, INT64_MAX - 2}) {
    for (int64_t near = -2; near <= 2; ++near) {
      for (const int64_t number : {size + near, -(size + near)}) {
        values.push_back(Value::of_int(number));
        for (const double fraction : {0.0, 0.25, -0.5})
          values.push_back(Value::of_float(static_cast<double>(number) + fraction));
      }
    }
  }
  for (const double odd : {-0.0, 1e300, -1e300, HUGE_VAL, -HUGE_VAL, std::nan("")})
    values.push_back(Value::of_float(odd));
  for (const Direction direction : {Direction::Ascending, Direction::Descending}) {
    std::vector<std::string> keys(values.size());
    for (size_t i = 0; i < values.size(); ++i) append_join_key(keys[i], values[i], direction);
    for (size_t i = 0; i < values.size(); ++i) {
      for (size_t j = 0; j < values.size(); ++j) {
        const auto order = direction == Direction::Ascending ? keys[i] <=> keys[j] : keys[j] <=> keys[i];
        if (order == compare(values[i], values[j]) && keys[i].starts_with(keys[j]) == std::is_eq(order))
          continue;
        FAIL(describe(values[i]) << " against " << describe(values[j]));
      }
    }
    CHECK(keys[5].size() == Record::kPrefixBytes);
  }
}

TEST_CASE("a row's values come back as they were put") {
  const std::string text(1000, 'x');
  std::vector<Value> values = {Value(),
                               Value::of_bool(false),
                               Value::of_bool(true),
                               Value::of_float(-0.0),
                               Value::of_float(2.5),
                               Value::of_int(INT64_MIN),
                               Value::of_int(INT64_MAX)};
  for (int bit = 0; bit < 63; ++bit) {
    for (const int64_t sign : {1, -1}) values.push_back(Value::of_int(sign * (int64_t{1} << bit)));
  }
  for (size_t size = 0; size < 300; ++size)
    values.push_back(Value::of_text(std::string_view(text).substr(0, size)));
  PaddedBytes bytes;
  for (const Value& value : values) bytes.end_at(row_codec::put(bytes.room(text.size()), value));
  std::string packed;
  for (const Value& value : values) pack(packed, value);
  REQUIRE(bytes.view() == packed);
  const char* in = bytes.data();
  for (const Value& value : values) {
    const Value taken = row_codec::take(in);
    REQUIRE(taken.high_bits() == value.high_bits());
    REQUIRE(describe(taken) == describe(value));
  }
  CHECK(in == bytes.data() + bytes.size());
}

}  // namespace
}  // namespace storm::test
