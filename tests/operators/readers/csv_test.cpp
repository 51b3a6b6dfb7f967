#include <fmt/core.h>

#include "engine/data/text.h"
#include "operators/readers/csv_splitter.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using Row = std::vector<std::string>;
/// Removes a cell, a byte at a time. Nothing if its quotes are wrong; `text` then starts at the opening one.
std::optional<std::string> take_cell_plainly(std::string_view& text) {
  const auto take_unquoted = [](std::string_view& from) {
    const std::string_view cell = from.substr(0, from.find_first_of(",\r\n"));
    from.remove_prefix(cell.size());
    return cell;
  };
  const size_t start = text.find_first_not_of(' ');
  if (start == std::string_view::npos || text[start] != '"') return std::string(take_unquoted(text));
  text.remove_prefix(start);
  std::string cell;
  for (std::string_view rest = text.substr(1); !rest.empty(); rest.remove_prefix(1)) {
    if (rest.starts_with("\"\"")) {
      rest.remove_prefix(1);
    } else if (rest.starts_with('"')) {
      rest.remove_prefix(1);
      if (!trim(take_unquoted(rest)).empty()) break;
      text = rest;
      return cell;
    }
    cell += rest.front();
  }
  return std::nullopt;
}

/// A faulty row has no cells.
std::vector<Row> split_plainly(std::string_view text) {
  std::vector<Row> rows;
  while (!text.empty()) {
    Row& row = rows.emplace_back();
    for (;; text.remove_prefix(1)) {
      const std::optional<std::string> cell = take_cell_plainly(text);
      row.push_back(cell.value_or(""));
      if (!cell) row.clear();
      if (!cell || !text.starts_with(',')) break;
    }
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return rows;
}

/// As the reader does: in pieces as they arrive, and simple rows in runs.
std::vector<Row> split_in_pieces(std::string_view text, Dice& dice) {
  std::vector<Row> rows;
  for (size_t arrived = 0; !text.empty();) {
    arrived = std::min(text.size(), arrived + 1 + dice.below(dice.one_in(2) ? 9 : 9000));
    CsvSplitter splitter(text.substr(0, arrived), ',', arrived == text.size());
    while (true) {
      std::array<uint32_t, 9> ends{};
      const size_t count = splitter.next_simple_rows(2, ends);
      for (size_t i = 0; i < 3 * count; ++i) {
        if (i % 3 == 0) {
          rows.emplace_back();
        } else {
          rows.back().emplace_back(text.substr(uint32_t{ends[i - 1] + 1}, ends[i] - ends[i - 1] - 1));
        }
      }
      if (splitter.next() == CsvSplitter::Found::Nothing) break;
      Row& row = rows.emplace_back();
      for (const CsvCell& cell : splitter.cells()) row.push_back(cell.unescaped());
    }
    text.remove_prefix(splitter.used());
    arrived -= splitter.used();
  }
  return rows;
}

std::string reader_of(std::string_view options) {
  return fmt::format(
      "spouts: [{{id: read, type: csv-reader, parallelism: 2, options: {{{}}}}}]\n"
      "bolts: [{{id: print, type: printer}}]\n"
      "streams: [{{from: read, to: print}}]\n",
      options);
}

TEST_CASE("CsvSplitter splits any text as a plain reader does, however it arrives") {
  const std::vector<std::string> parts = {",",    ",", "\n", "\r\n", "\r",    "\"",
                                          "\"\"", " ", "a",  "é",    "a,b\n", std::string(70, 'x')};
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Dice dice(seed);
    std::string text;
    for (size_t count = dice.below(seed % 10 == 0 ? 2000 : 30); count > 0; --count) text += dice.pick(parts);
    CAPTURE(seed);
    REQUIRE(split_in_pieces(text, dice) == split_plainly(text));
  }
}

TEST_CASE("csv-reader gives back what was written, and the line of a bad row far into the file") {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Dice dice(seed);
    const std::string end = seed % 2 == 0 ? "\n" : "\r\n";
    std::string file = fmt::format("Title{0}n,unused,text{0}", end);
    std::string expected;
    for (size_t row = 0; row < 12'000; ++row) {
      const int64_t number = dice.between(-9, 2'000'000'000) / dice.pick<int64_t>({1, 100, 100'000});
      const std::string text(dice.below(40), 't');
      const bool quoted = dice.one_in(seed < 2 ? 3000 : 3);
      file += fmt::format("{},u,{}{}", number, quoted ? "\"\"\",\n" + text + "\"" : text, end);
      expected += fmt::format("{}{}\t{}\n", quoted ? "\",\\n" : "", text, number);
      if (dice.one_in(2000)) file += ",," + end;
    }
    const TempFolder folder;
    const std::string topology = reader_of("fields: [text, n], types: {n: int}");
    CAPTURE(seed);
    CHECK((run(topology, {.inputs = {"read=" + folder.write("good.csv", file)}}).out == expected));
    const std::string bad = folder.write("bad.csv", fmt::format("{}x,u,t{}", file, end));
    CHECK_THROWS_WITH(run(topology, {.inputs = {"read=" + bad}}),
                      ContainsSubstring(fmt::format("bad.csv:{}: ", std::ranges::count(file, '\n') + 1)));
  }
}

TEST_CASE("each CSV file has its own header and delimiter") {
  const TempFolder folder;
  folder.write("1.csv", "a,b\n1,2\n");
  folder.write("2.csv", "Title\nB;A\n4;3\n");
  folder.write("3.csv", "b\ta\n6\t5\nx\t\xFF\n");
  const Ran ran = run(reader_of(fmt::format("fields: [a, b], paths: '{}'", folder.path("*.csv"))),
                      {.settings = {.skip_bad_records = true}});
  CHECK(ran.sorted_lines() == Row{"1\t2", "3\t4", "5\t6"});
  CHECK_THAT(ran.log, ContainsSubstring("3.csv:3: not valid utf-8"));
}

TEST_CASE("csv-reader refuses input past its limits") {
  const TempFolder folder;
  const auto read = [&](const std::string& content) {
    return run(reader_of("fields: [a]"), {.inputs = {"read=" + folder.write("in.csv", content)}});
  };
  CHECK_THROWS_WITH(read("a\n1\n\"" + std::string(16 * kMiB, 'x') + "\"\n"),
                    ContainsSubstring("in.csv:3: the row is longer than the limit of 16MiB"));
  CHECK(read(std::string(999, '\n') + "a\n1\n").out == "1\n");
  CHECK_THROWS_WITH(read("b" + std::string(1000, '\n') + "a\n1\n"),
                    ContainsSubstring("in the first 1000 lines"));
}

}  // namespace
}  // namespace storm::test
