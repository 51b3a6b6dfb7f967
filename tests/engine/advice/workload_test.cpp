#include <fmt/core.h>

#include "engine/advice/advice.h"
#include "engine/base/text.h"
#include "engine/plan/planner.h"
#include "engine/runtime/local_run.h"
#include "engine/topology/loader.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using namespace std::chrono_literals;

/// Ten simulated seconds of 1000 tuples a second into "step". Tests then recast a part as one that cannot be
/// simulated.
struct Measured {
  explicit Measured(const std::string& step) {
    const TempFolder folder;
    const std::string path = folder.write("t.yaml", fmt::format(R"(
config: {{topology.executor.receive.buffer.size: 100}}
spouts: [{{id: load, type: generator, options: {{phases: [{{rate: 1000, for: 1m}}]}}}}]
bolts: [{{id: step, type: work, {}}}, {{id: end, type: discard}}]
streams: [{{from: load, to: step}}, {{from: step, to: end}}]
)",
                                                                step));
    Diagnostics diagnostics;
    topology = load_topology({.path = path}, diagnostics).value_or(Topology());
    plan = make_plan(topology, builtins(), diagnostics).value_or(Plan());
    adviser.emplace(topology, plan, builtins());
    stats = run_locally(plan, {},
                        {.duration = 10s,
                         .log = [](const LogEntry& /*entry*/) {},
                         .simulate = true,
                         .on_rows = adviser->watcher()});
  }

  void make_spout_a_broker() {
    plan.components[0].as_spout.traits.timing = Timing::External;
    plan.components[0].as_spout.schedule.clear();
  }

  void give_step_children() {
    plan.components[1].as_bolt.traits.timing = Timing::External;
    for (TaskStats& task : stats.components[1].tasks) task.busy_elsewhere = task.busy;
  }

  Advice advice() const { return adviser ? adviser->advise(stats, {.simulated = true}) : Advice(); }

  Topology topology;
  Plan plan;
  std::optional<Adviser> adviser;
  RunStats stats;
};

TEST_CASE("work that needs more cores than a real run has is found") {
  const Measured run("cost: 500us, options: {mode: cpu}");
  const Advice advice = run.adviser->advise(run.stats, {.cores = 1}, {.rate = 20'000});
  check_holds(advice_json(advice), R"("kind": "cpu-bound")");
}

TEST_CASE("a run that falls behind a broker is sized for what arrives") {
  Measured run("cost: 4ms");
  run.make_spout_a_broker();
  const Advice advice = run.advice();
  CHECK(advice.sizes.at(1).executors == 6);
  check_holds(advice.paragraphs.at(0), "which is the load that waits");
  check_holds(advice.paragraphs.at(0), "This run reached 250 tuples/s while 1,000 a second arrived");
}

TEST_CASE("an old backlog is cleared in the time of the run, or at ten times the rate reached") {
  // With what it queued, the spout reaches 267 tuples a second. An executor is to take 175.
  const auto [backlog, executors] = GENERATE(table<uint64_t, size_t>({{5000, 3}, {1'000'000'000, 16}}));
  Measured run("cost: 4ms");
  run.make_spout_a_broker();
  ComponentStats& spout = run.stats.components[0];
  spout.arrears = {10s, backlog, backlog - spout.total().emitted};
  const Advice advice = run.advice();
  CHECK(advice.sizes.at(1).executors == executors);
  check_holds(advice.paragraphs.at(0), "which the target clears in ");
}

TEST_CASE("a bolt with children is sized by its tasks") {
  Measured enough("cost: 4ms, numTasks: 8");
  enough.give_step_children();
  CHECK(enough.advice().findings.empty());
  CHECK(enough.advice().outcome == Advice::Outcome::Holds);
  check_holds(join(enough.advice().paragraphs), "Nothing is to be changed.");

  Measured too_few("cost: 4ms, numTasks: 2");
  too_few.give_step_children();
  CHECK(too_few.advice().sizes.at(1).tasks == 6);
  check_holds(too_few.advice().findings.at(0).message,
              "the busiest of its 2 children, one for each task, to 2.00");
}

}  // namespace
}  // namespace storm::test
