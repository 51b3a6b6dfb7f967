#include <set>

#include "cli/views/figures.h"
#include "cli/views/progress_bar.h"
#include "cli/views/report/layers.h"
#include "cli/views/report/report.h"
#include "cli/views/watch.h"
#include "tests/support/shell.h"

namespace storm::test {
namespace {

using namespace std::chrono_literals;

const std::string kLine = R"(
name: line
spouts: [{id: load, type: generator, options: {count: 10}}]
bolts: [{id: step, type: work, parallelism: 2}, {id: end, type: discard}]
streams: [{from: load, to: step}, {from: step, to: end}]
)";

TEST_CASE("figures are rounded to three digits") {
  CHECK(rounded(0.25) == "0.25");
  CHECK(rounded(999.4) == "999");
  CHECK(rounded(999.6) == "1k");
  CHECK(rounded(37'540.0) == "37.5k");
  CHECK(rounded(350ms) == "350ms");
  CHECK(rounded(999'900us) == "1s");
  CHECK(rounded(245s) == "4m 05s");
  CHECK(rounded(150min) == "2h 30m");
}

TEST_CASE("text is shortened by columns, between characters") {
  CHECK(shortened("storm", 5) == "storm");
  CHECK(shortened("storms", 5) == "stor…");
  CHECK(shortened("雷雨雷雨", 6) == "雷雨…");
}

TEST_CASE("the progress bar shows share, speed and time left, once a run has taken a while") {
  CHECK(progress_text(50'000'000, 200'000'000, 25s) == "[######                  ] 25%  2.0 MB/s  1:15 left");
  CHECK(progress_text(1, 2, 500ms).empty());
  CHECK(progress_text(0, 0, 5s).empty());
  CHECK(progress_text(2, 2, 5s).empty());
}

TEST_CASE("a throttle waits for its gap after each time that it allows") {
  Throttle throttle(100ms);
  std::vector<int> allowed;
  for (const int time : {0, 60, 120, 180, 220, 900}) {
    if (throttle.allows(time * 1ms)) allowed.push_back(time);
  }
  CHECK(allowed == std::vector{0, 120, 220, 900});
}

TEST_CASE("the live table shows the latest interval, and the busiest if not all fit") {
  RunStats stats = run(kLine).stats;
  stats.latest = {.time = 6s,
                  .length = 2s,
                  .components = {{.emitted = 5000, .blocked = 0.75, .backlog = 12},
                                 {.executed = 4000, .capacity = 1, .queued = 1500},
                                 {.executed = 4000, .capacity = 0.25}}};
  CHECK(watch_table(stats) == R"(line at 6s
component  executors    rate       capacity  blocked  queued  backlog
load               1  2.5k/s  ........ 0.00     0.75       -       12
step               2    2k/s  ######## 1.00     0.00    1.5k        -
end                1    2k/s  ##...... 0.25     0.00       0        -
)");
  CHECK(watch_table(stats, 3) == R"(line at 6s: the busiest 1 of 3 components
component  executors  rate       capacity  blocked  queued  backlog
step               2  2k/s  ######## 1.00     0.00    1.5k        -
)");
}

TEST_CASE("advice is shown as paragraphs of text") {
  const std::vector<std::string> advice = {"The key \"<img src=x>\" is hot.", "Add & combine."};
  const Plan plan = plan_of(kLine, builtins());
  const RunStats stats = run(kLine).stats;
  check_holds(report_page(plan, stats, false, advice),
              "<p>The key &#34;&#60;img src=x&#62;&#34; is hot.</p>\n<p>Add &#38; combine.</p>");
  CHECK(report_page(plan, stats, false, {}).find("Advice") == std::string::npos);
}

TEST_CASE("any graph is arranged with a spot for each edge in every layer that it crosses") {
  Dice dice(GENERATE(range<uint64_t>(0, 30)));
  const size_t nodes = 1 + dice.below(40);
  std::vector<std::pair<size_t, size_t>> edges;
  for (size_t to = 1; to < nodes; ++to) {
    for (size_t count = dice.below(3); count > 0; --count) edges.emplace_back(dice.below(to), to);
  }
  const Layers layers = arrange(nodes, edges);
  for (size_t i = 0; i < edges.size(); ++i) {
    const std::vector<size_t>& route = layers.routes[i];
    REQUIRE(std::pair(route.front(), route.back()) == edges[i]);
    for (size_t step = 1; step < route.size(); ++step)
      REQUIRE(layers.spots[route[step]].layer == layers.spots[route[step - 1]].layer + 1);
  }
  std::set<std::pair<size_t, double>> taken;
  for (const auto& [layer, offset] : layers.spots) {
    REQUIRE(taken.emplace(layer, offset).second);
    REQUIRE(2 * std::abs(offset) < layers.breadth);
  }
}

}  // namespace
}  // namespace storm::test
