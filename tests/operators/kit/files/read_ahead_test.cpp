#include "operators/kit/files/read_ahead.h"

#include <fmt/format.h>

#include "engine/base/file_descriptor.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

/// One thread reads no block ahead. The rows and the bad records, with their places, must not tell.
void require_as_on_one_thread(std::string_view reader, const std::string& content) {
  const TempFolder folder;
  const std::string file = folder.write("in.txt", content);
  const auto read = [&](size_t threads) {
    const std::string bad = folder.path("bad.tsv");
    const Ran ran = run(fmt::format(R"(
spouts: [{{id: read, {}}}]
bolts: [{{id: print, type: printer}}, {{id: bad, type: printer, options: {{path: '{}'}}}}]
streams: [{{from: read, to: print}}, {{from: read, to: bad, grouping: {{streamId: errors}}}}]
)",
                                    reader, bad),
                        {.inputs = {"read=" + file}, .threads = threads});
    return std::array{ran.out, read_file(bad), ran.log};
  };
  const std::array<std::string, 3> plain = read(1);
  REQUIRE(plain[0].size() > content.size() / 4);
  REQUIRE(!plain[1].empty());
  for (const size_t threads : {2U, 64U}) REQUIRE((read(threads) == plain));
}

constexpr size_t kFileBytes = 6 * ReadAhead::kBlockBytes;

TEST_CASE("a CSV file gives the same on any number of threads, wherever its line breaks are") {
  const std::string filler(150, 'x');
  // Cells in quotes whose lines look like rows, or like the start or the end of such a cell.
  const std::vector<std::string> cells = {filler, "\"" + filler + "\n1,2,3\n4,5,6\n7,8,9\n10,11,12\n\"",
                                          "\"\"\"\n\"\"," + filler + ",\"\"\r\n\"", "\"\n" + filler + "\"",
                                          "é"};
  const std::vector<std::string> oddities = {"x,1,bad number",
                                             "1,2",
                                             "n,price,text",
                                             ",,",
                                             "",
                                             "1,€2,other currency",
                                             "1,2,\xFF",
                                             "1,2,\"open\"x",
                                             "1,2,\"" + std::string(200'000, '\n') + "\""};
  for (uint64_t seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const std::string end = seed % 2 == 0 ? "\n" : "\r\n";
    std::string file = "\xEF\xBB\xBFn,price,text" + end;
    for (size_t row = 0; file.size() < kFileBytes; ++row) {
      file += fmt::format("{},${},{}{}", row, dice.below(99), seed < 2 ? filler : dice.pick(cells), end);
      if (dice.one_in(8000)) file += dice.pick(oddities) + end;
    }
    CAPTURE(seed);
    require_as_on_one_thread(
        fmt::format("type: csv-reader, options: {{{}types: {{n: int, price: float}}, quote: double}}",
                    seed % 3 == 0 ? "" : "fields: [text, n, price], file-field: file, "),
        file + "last,1,bad");
  }
}

TEST_CASE("lines are the same on any number of threads") {
  for (uint64_t seed = 0; seed < 3; ++seed) {
    Dice dice(seed);
    std::string file;
    while (file.size() < kFileBytes) {
      file += std::string(dice.below(dice.one_in(5000) ? ReadAhead::kBlockBytes : 400), 'a');
      file += dice.one_in(9000) ? "\xC3\n" : dice.pick<std::string>({"\n", "\r\n", "é\n", "\n\n"});
    }
    CAPTURE(seed);
    require_as_on_one_thread("type: line-reader, options: {file-field: file}", file + "\xFF\nno line end");
  }
}

}  // namespace
}  // namespace storm::test
