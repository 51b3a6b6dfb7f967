#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

struct Entry {
  int64_t group;
  std::optional<int64_t> score;
  std::string name;
  int64_t serial;

  /// By `[-score, name]`.
  auto rank() const { return std::tuple(!score, -score.value_or(0), name.empty(), name); }
  std::string line() const {
    return fmt::format("{},{},{},{}", group, score ? std::to_string(*score) : "", name, serial);
  }
};

TEST_CASE("a ranker gives the first rows of each group as a plain sort does, with the groups in order") {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    Dice dice(seed);
    const size_t top = dice.pick<size_t>({1, 3, 40});
    const bool keeps_ties = dice.one_in(2);
    // Such ints share their nearest float, and such names their first bytes.
    const int64_t base = dice.pick<int64_t>({0, int64_t{1} << 60});
    const int64_t groups = dice.pick<int64_t>({1, 400});
    std::string file = "group,score,name,serial\n";
    std::map<int64_t, std::vector<Entry>> entries;
    for (int row = 0; row < 1200; ++row) {
      const Entry entry{
          base + dice.between(-groups, groups),
          dice.one_in(9) ? std::nullopt : std::optional(base + dice.between(-4, 4)),
          std::string(dice.pick<size_t>({0, 9, 70}), 'n') + dice.pick<std::string>({"", "a", "b"}),
          dice.between(0, 99)};
      entries[entry.group].push_back(entry);
      file += entry.line() + "\n";
    }
    std::string expected;
    for (auto& [group, rows] : entries) {
      std::ranges::sort(rows, {}, [](const Entry& entry) { return std::pair(entry.rank(), entry.serial); });
      for (size_t i = 0;
           i < rows.size() && (i < top || (keeps_ties && rows[i].rank() == rows[top - 1].rank())); ++i)
        expected += rows[i].line() + "\n";
    }
    std::ranges::replace(expected, ',', '\t');
    const TempFolder folder;
    const std::string topology = fmt::format(R"(
spouts: [{{id: read, type: csv-reader, options: {{fields: [group, score, name, serial], types: {{group: int, serial: int}}}}}}]
streams: [{{from: read, to: rank}}]
bolts: [{{id: rank, type: ranker, options: {{by: group, sort: [-score, name], top: {}, ties: {}}}}}]
)",
                                             top, keeps_ties ? "keep" : "cut");
    CAPTURE(seed);
    REQUIRE((run(topology, {.inputs = {"read=" + folder.write("in.csv", file)}}).out == expected));
  }
}

}  // namespace
}  // namespace storm::test
