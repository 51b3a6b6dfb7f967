#include <fmt/core.h>

#include <array>
#include <map>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

/// Fails each tuple with a chance of 1 in 8, and anchors some of the others to a second tuple too.
class Flaky final : public Bolt {
 public:
  explicit Flaky(Context& context) : tracker_(context.for_child().tracker()), dice_(context.task_index()) {}

  Coroutine process(Rows rows, Output& out) override {
    for (size_t row = 0; row < rows.size(); ++row) {
      const std::array trees = {rows.origin(row), rows.origin(dice_.below(rows.size()))};
      tracker_.hold(trees[0]);
      if (dice_.one_in(8)) {
        tracker_.fail(trees[0]);
        continue;
      }
      out.stream().emit({rows.column(0)[row]}, dice_.one_in(4) ? tracker_.join(trees) : trees[0]);
      tracker_.ack(trees[0]);
    }
    return {};
  }

 private:
  Tracker& tracker_;
  Dice dice_;
};

Registry with_flaky() {
  Registry registry = builtins();
  registry.add(OperatorSpec{.name = "flaky", .plan = [](const Planning& planning) {
                              return BoltPlan{
                                  .make = [](Context& context) { return std::make_unique<Flaky>(context); },
                                  .streams = {planning.stream({{"seq"}})},
                                  .traits = {.acking = Acking::ByItself},
                                  .emits = Emits::PerRow};
                            }});
  return registry;
}

TEST_CASE("every tracked tuple arrives, within the pending limit, whatever fails on the way") {
  constexpr uint64_t kTuples = 600;
  const uint64_t seed = GENERATE(range(0U, 12U));
  Dice dice(seed);
  const auto pending = dice.pick<uint64_t>({1, 2, 7, 100, 10'000});
  const std::string yaml = fmt::format(
      R"(
config: {{topology.max.spout.pending: {}, storm-run.batch.size: {}}}
spouts: [{{id: make, type: generator, parallelism: {}, options: {{count: {}, max-replays: 1000}}}}]
bolts:
  - {{id: pick, type: map, options: {{set: {{n: seq}}, keep: []}}}}
  - {{id: one, type: flaky, parallelism: {}}}
  - {{id: two, type: flaky, parallelism: {}}}
  - {{id: end, type: discard, parallelism: 2}}
  - {{id: print, type: printer}}
streams:
  - {{from: make, to: pick}}
  - {{from: pick, to: one}}
  - {{from: one, to: two, grouping: {{type: fields, args: [seq]}}}}
  - {{from: one, to: end, grouping: all}}
  - {{from: two, to: print}}
)",
      pending, dice.pick<int>({1, 5, 1000}), dice.between(1, 3), kTuples, dice.between(1, 3),
      dice.between(1, 3));
  CAPTURE(yaml);
  const Ran ran = run(yaml, {}, with_flaky());

  std::map<std::string, size_t> arrivals;
  for (const std::string& line : ran.lines()) ++arrivals[line];
  CHECK(arrivals.size() == kTuples);
  const TaskStats spout = ran.of("make").total();
  CHECK(spout.acked == kTuples);
  CHECK(spout.failed > 0);
  CHECK(spout.emitted == spout.acked + spout.failed);
  CHECK(spout.max_pending <= pending);
}

}  // namespace
}  // namespace storm::test
