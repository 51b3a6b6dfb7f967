#include <fmt/core.h>

#include "engine/runtime/task/task_context.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

/// Moves on by `step` whenever it is read.
struct SteppingClock final : Clock {
  Instant now() const override { return time += step; }
  Duration epoch() const override { return std::chrono::seconds(100); }

  mutable Instant time{};
  Duration step{};
};

std::string topology_with(std::string_view lua) {
  return fmt::format(R"(spouts: [{{id: rows, type: values, options: {{fields: [n], rows: [[1], [2]]}}}}]
bolts: [{{id: own, type: script, options: {{fields: [n], lua: '{}'}}}}]
streams: [{{from: rows, to: own}}])",
                     lua);
}

/// One task of a script, which the test drives itself.
struct Task {
  static constexpr size_t kBatchRows = 100;

  explicit Task(const std::string& lua)
      : plan(plan_of(topology_with("function process() end " + lua), builtins())) {}

  int64_t first_emitted() { return out.stream().take()->columns[0].at(0).as_int(); }

  Plan plan;
  RunSettings settings;
  SteppingClock clock;
  Sinks sinks{1};
  Environment environment{plan, settings, clock, sinks, {}};
  Output out{{Emitter({.width = 1, .batch_rows = kBatchRows})}};
  TaskStats stats;
  TaskContext context{environment, 1, 0, out, stats, {}};
  std::unique_ptr<Bolt> bolt = plan.components[1].as_bolt.make(context);
};

TEST_CASE("a script's tick sees the run's clock") {
  Task task("function tick() emit(now()) end");
  CHECK(task.plan.components[1].as_bolt.takes_ticks);
  task.clock.time = std::chrono::milliseconds(250);
  REQUIRE(task.bolt->tick(task.out).done());
  CHECK(task.first_emitted() == 100'250);
}

TEST_CASE("a script that emits much pauses at every full batch") {
  Task task("function finish() for i = 0, 999 do emit(i) end end");
  const Coroutine work = task.bolt->finish(task.out);
  int64_t next = 0;
  for (; !work.done(); work.resume(), next += Task::kBatchRows) {
    REQUIRE(task.out.stream().size() == Task::kBatchRows);
    REQUIRE(task.first_emitted() == next);
  }
  CHECK(next == 1000);
}

TEST_CASE("an endless script ends once the run is told to") {
  const std::string loop =
      GENERATE("spin()", "while true do pcall(spin) end", "while true do xpcall(spin, spin) end",
               "while true do coroutine.resume(coroutine.create(spin)) end",
               "local x <close> = setmetatable({}, {__close = spin}) spin()");
  Task task("function spin() while true do end end function finish() " + loop + " end");
  task.clock.step = std::chrono::milliseconds(100);
  task.environment.stopping = true;
  CHECK_THROWS_WITH(task.bolt->finish(task.out).done(),
                    ContainsSubstring("still running") && ContainsSubstring("\"own\""));
}

TEST_CASE("short calls go on after the run is told to end") {
  Task task("function tick() for i = 1, 3000 do end emit(7) end");
  task.clock.step = std::chrono::milliseconds(100);
  task.environment.stopping = true;
  for (int i = 0; i < 50; ++i) {
    REQUIRE(task.bolt->tick(task.out).done());
    REQUIRE(task.first_emitted() == 7);
  }
}

TEST_CASE("a call that waits for room after the run is told to end is not cut short") {
  Task task("function finish() for i = 1, 20000 do emit(i) end end");
  task.clock.step = {};
  task.environment.stopping = true;
  const Coroutine work = task.bolt->finish(task.out);
  size_t rows = 0;
  for (; !work.done(); work.resume()) {
    rows += task.out.stream().take()->size;
    task.clock.time += std::chrono::seconds(5);
  }
  CHECK(rows > 0);
  CHECK(rows + task.out.stream().size() == 20000);
}

TEST_CASE("Lua's memory is capped") {
  const std::string topology =
      topology_with(R"(function process(t) if t.n == 1 then ("x"):rep(1 << 29) end emit(t.n) end)");
  CHECK_THROWS_WITH(run(topology), ContainsSubstring("limit of 256MiB"));
  CHECK(run(topology, {.settings = {.skip_bad_records = true}}).out == "2\n");
}

TEST_CASE("math.random follows the seed") {
  const std::string topology = topology_with("function process() emit(math.random(1 << 40)) end");
  const auto draw = [&](uint64_t seed) { return run(topology, {.settings = {.seed = seed}}).out; };
  const std::string first = draw(1);
  CHECK(draw(1) == first);
  CHECK(draw(2) != first);
}

}  // namespace
}  // namespace storm::test
