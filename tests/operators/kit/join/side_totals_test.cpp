#include <fmt/format.h>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

TEST_CASE("totals that are taken side by side are those of all joined rows") {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const auto side = [&](char name) {
      std::vector<std::string> rows = {"[9, 1]"};
      for (int key = 0; key < 4; ++key) {
        for (size_t count = dice.pick<size_t>({0, 1, 5, 18}); count > 0; --count)
          rows.push_back(fmt::format("[{}, {}]", key,
                                     dice.one_in(seed % 3 == 0 ? 25 : 9999)
                                         ? "bad"
                                         : dice.pick<std::string>({"0.1", "2", "-7", "null"})));
      }
      return fmt::format("{{id: {0}, type: values, options: {{fields: [{0}_key, {0}], rows: [{1}]}}}}", name,
                         fmt::join(rows, ", "));
    };
    const std::string spouts = fmt::format("{}, {}, {}", side('a'), side('b'), side('c'));
    // A result that reads two sides makes it go through every joined row.
    const auto totals = [&](std::string_view last) {
      const Ran ran = run(fmt::format(R"yaml(
spouts: [{}]
bolts:
  - id: join
    type: co-group
    options:
      inputs: [{{from: a}}, {{from: b}}, {{from: c}}]
      join: outer
      compute: {{n: count(), s: sum(a), m: mean(b), d: stddev(c), p: p50(b), u: distinct(c), top: "max(a and a + 0)",
                 w: "sum(c * 2) where c", y: "min_by(b_key, b and b + 0)", last: "{}"}}
streams: [{{from: a, to: join}}, {{from: b, to: join}}, {{from: c, to: join}}]
)yaml",
                                      spouts, last),
                          {.settings = {.skip_bad_records = true}});
      return std::pair(ran.out, ran.of("join").total().skipped);
    };
    CAPTURE(seed);
    REQUIRE(totals("count()") == totals("count() where a or b or true"));
  }
}

}  // namespace
}  // namespace storm::test
