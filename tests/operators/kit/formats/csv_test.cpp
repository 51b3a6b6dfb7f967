#include <fmt/core.h>

#include "engine/base/text.h"
#include "operators/kit/formats/csv_splitter.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using Row = std::vector<std::string>;

/// Splits a byte at a time.
class PlainCsv {
 public:
  PlainCsv(std::string_view text, CsvDialect dialect) : text_(text), dialect_(std::move(dialect)) {}

  /// A faulty row and a comment have no cells.
  std::vector<Row> rows() {
    std::vector<Row> rows;
    while (!text_.empty()) {
      Row& row = rows.emplace_back();
      for (bool more = !dialect_.is_comment(text_); more;) {
        const std::optional<std::string> cell = take_cell();
        row.push_back(cell.value_or(""));
        if (!cell) row.clear();
        more = cell && take(std::string(1, dialect_.delimiter));
      }
      while (!text_.empty() && !take("\r\n") && !take("\r") && !take("\n")) text_.remove_prefix(1);
    }
    return rows;
  }

 private:
  bool take(std::string_view start) {
    if (!text_.starts_with(start)) return false;
    text_.remove_prefix(start.size());
    return true;
  }

  std::string take_character() {
    for (const std::string& escaped : Row{"\r\n", "\r", "\n", "\"", "\\", {dialect_.delimiter}}) {
      if (dialect_.backslash_escapes && take("\\" + escaped)) return escaped;
    }
    std::string character(1, text_.front());
    text_.remove_prefix(1);
    return character;
  }

  bool ends_cell() const {
    return text_.empty() || text_[0] == '\r' || text_[0] == '\n' || text_[0] == dialect_.delimiter;
  }

  /// Behind the opening quote. Nothing if that does not close at the end of the cell.
  std::optional<std::string> take_quoted() {
    for (std::string cell; !text_.empty();) {
      if (take("\"\"")) {
        cell += '"';
      } else if (take("\"")) {
        while (take(" ")) {
        }
        return ends_cell() ? std::optional(cell) : std::nullopt;
      } else {
        cell += take_character();
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> take_cell() {
    const std::string_view start = text_;
    while (take(" ")) {
    }
    const bool quoted = dialect_.quote != CsvDialect::Quote::None && take("\"");
    if (std::optional<std::string> cell = quoted ? take_quoted() : std::nullopt) return cell;
    text_ = start;
    if (quoted && dialect_.delimiter != '\t') return std::nullopt;
    std::string cell;
    while (!ends_cell()) cell += take_character();
    return cell;
  }

  std::string_view text_;
  CsvDialect dialect_;
};

/// As the reader does: in pieces as they arrive, and simple rows in runs.
std::vector<Row> split_in_pieces(std::string_view text, const CsvDialect& dialect, Dice& dice) {
  std::vector<Row> rows;
  for (size_t arrived = 0; !text.empty();) {
    arrived = std::min(text.size(), arrived + 1 + dice.below(dice.one_in(2) ? 9 : 9000));
    CsvSplitter splitter(text.substr(0, arrived), dialect, arrived == text.size());
    while (true) {
      std::array<uint32_t, 9> ends{};
      const size_t count = dialect.comment.empty() ? splitter.next_simple_rows(2, ends) : 0;
      for (size_t i = 0; i < 3 * count; ++i) {
        if (i % 3 == 0) {
          rows.emplace_back();
        } else {
          rows.back().push_back(
              dialect.unescaped({text.substr(uint32_t{ends[i - 1] + 1}, ends[i] - ends[i - 1] - 1)}));
        }
      }
      if (splitter.next() == CsvSplitter::Found::Nothing) break;
      Row& row = rows.emplace_back();
      for (const CsvCell& cell : splitter.cells()) row.push_back(dialect.unescaped(cell));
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
  const std::vector<std::string> parts = {",",     ",",    "\n", "\r\n", "\r",
                                          "\"",    "\"\"", " ",  "a",    "é",
                                          "a,b\n", "\\",   "/",  "\n//", std::string(70, 'x')};
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Dice dice(seed);
    const CsvDialect dialect{.delimiter = dice.one_in(2) ? ',' : '\t',
                             .quote = dice.one_in(5) ? CsvDialect::Quote::None : CsvDialect::Quote::Double,
                             .backslash_escapes = dice.one_in(2),
                             .comment = dice.one_in(3) ? "//" : ""};
    std::string text;
    for (size_t count = dice.below(seed % 25 == 0 ? 2000 : 30); count > 0; --count) text += dice.pick(parts);
    std::ranges::replace(text, ',', dialect.delimiter);
    CAPTURE(seed);
    REQUIRE(split_in_pieces(text, dialect, dice) == PlainCsv(text, dialect).rows());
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

TEST_CASE("a stray quote between tabs is plain text even if no other follows within the limit of a row") {
  const TempFolder folder;
  std::string file = "k\tv\tpad\n1\t\"Rain\t\n";
  std::string expected = "1\t\"Rain\n";
  for (size_t row = 0; row < 17; ++row) {
    file += "2\tSun\t" + std::string(kMiB, 'x') + "\n";
    expected += "2\tSun\n";
  }
  const std::string path = folder.write("in.tsv", file + "3\t12\"\t\n");
  CHECK(run(reader_of("fields: [k, v]"), {.inputs = {"read=" + path}}).out == expected + "3\t12\"\n");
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
  const std::string far = folder.write("far.csv", std::string(1500, '\n') + "a\n1\n");
  CHECK(run(reader_of("fields: [a], skip-rows: 1200"), {.inputs = {"read=" + far}}).out == "1\n");
}

}  // namespace
}  // namespace storm::test
