#include "engine/runtime/schedule/dataflow.h"

#include <fmt/core.h>

#include "cli/testing/memory_file.h"
#include "engine/plan/planner.h"
#include "engine/runtime/local_run.h"
#include "engine/topology/loader.h"
#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using namespace std::chrono_literals;

/// A driver with one thread, on a clock that moves only when it is told to.
class ManualRun final : public Clock {
 public:
  explicit ManualRun(const std::string& yaml) : plan_(plan_of(yaml, builtins())) {}

  Instant now() const override { return now_; }
  Duration epoch() const override { return {}; }
  void advance(Duration time) { now_ += time; }

  /// False if no task can run.
  bool take_turn(Duration busy = {}) {
    dataflow_.wake_due(now_);
    const std::optional<Dataflow::Turn> turn = dataflow_.begin_turn(now_);
    if (!turn) return false;
    std::vector<Envelope> outbox;
    const std::optional<Pause> pause = turn->task->run(outbox);
    now_ += busy;
    dataflow_.end_turn(*turn, pause, outbox, busy, now_);
    return true;
  }

  /// Lets time pass whenever no task can run.
  void take_turn_when_due() {
    while (!take_turn()) now_ = dataflow_.next_deadline().value();
  }

  void settle() {
    while (take_turn()) {
    }
  }

  Dataflow& dataflow() { return dataflow_; }
  ComponentStats of(const std::string& id) const { return Ran{.stats = dataflow_.stats(now_)}.of(id); }
  uint64_t emitted(const std::string& id) const { return of(id).total().emitted; }
  uint64_t executed(const std::string& id) const { return of(id).total().executed; }

 private:
  Instant now_{};
  Plan plan_;
  RunSettings settings_;
  MemoryFile out_;
  Sinks sinks_{out_.fd()};
  Environment environment_{plan_, settings_, *this, sinks_, [](const LogEntry& /*entry*/) {}};
  Dataflow dataflow_{environment_};
};

std::string generator_into_discard(const std::string& options, size_t queue_bound = 8) {
  return fmt::format(R"(
config: {{topology.executor.receive.buffer.size: {}, storm-run.batch.size: 4}}
spouts: [{{id: load, type: generator, options: {{{}}}}}]
bolts: [{{id: end, type: discard}}]
streams: [{{from: load, to: end}}])",
                     queue_bound, options);
}

TEST_CASE("a spout waits out its after") {
  ManualRun run(generator_into_discard("count: 5, after: 1h"));
  run.settle();
  CHECK(run.dataflow().next_deadline() == Instant(1h));
  run.advance(1h - 1ns);
  run.settle();
  CHECK(run.emitted("load") == 0);
  run.advance(1ns);
  run.settle();
  CHECK(run.executed("end") == 5);
  CHECK(run.dataflow().done());
}

TEST_CASE("a spout after another starts once that one's tuples are all processed") {
  ManualRun run(R"(
config: {storm-run.batch.size: 2}
spouts:
  - {id: first, type: generator, parallelism: 2, options: {count: 50}}
  - {id: second, type: generator, options: {count: 5, after: first}}
bolts:
  - {id: split, type: normalizer, parallelism: 3}
  - {id: first-end, type: discard, parallelism: 2}
  - {id: second-end, type: discard}
streams:
  - {from: first, to: split}
  - {from: split, to: first-end}
  - {from: second, to: second-end})");
  while (run.emitted("second") == 0) REQUIRE(run.take_turn());
  CHECK(run.executed("first-end") == 50);
  run.settle();
  CHECK(run.executed("second-end") == 5);
}

TEST_CASE("a generator keeps to its rate, and a stop drains what it gave") {
  ManualRun run(generator_into_discard("phases: [{rate: 10, for: 1d}]"));
  run.settle();
  run.advance(2050ms);
  run.settle();
  CHECK(run.emitted("load") == 21);
  CHECK(run.dataflow().conductor().is_reading());
  run.dataflow().conduct(&Conductor::stop_spouts, run.now());
  run.settle();
  CHECK(run.dataflow().done());
  CHECK(run.executed("end") == 21);
}

TEST_CASE("waiting for room counts as blocked, and not as busy") {
  ManualRun run(generator_into_discard("count: 100", 1));
  while (run.emitted("load") == 0) REQUIRE(run.take_turn());
  run.advance(5s);
  run.settle();
  CHECK(run.of("load").most_blocked() == 5s);
  CHECK(run.of("load").most_busy() == 0s);
  CHECK(run.of("end").most_blocked() == 0s);
}

TEST_CASE("the time of each turn counts as busy") {
  ManualRun run(generator_into_discard("count: 100"));
  while (run.take_turn(1s)) run.advance(1s);
  CHECK(run.of("load").most_busy() + run.of("end").most_busy() == run.now() / 2);
  CHECK(run.of("end").most_busy() > 0s);
}

TEST_CASE("a sender is never more than a queue and a batch ahead") {
  ManualRun run(generator_into_discard("count: 1000"));
  while (run.take_turn()) REQUIRE(run.emitted("load") - run.executed("end") <= 8 + 4);
  CHECK(run.executed("end") == 1000);
}

std::string behind_slow_bolt(const std::string& config, const std::string& before, const std::string& slow) {
  return fmt::format(R"(
config: {{{}}}
spouts: [{{id: load, type: generator, options: {{count: 1000000000}}}}]
bolts: [{{id: before, type: work, {}}}, {{id: slow, type: work, {}}}]
streams: [{{from: load, to: before}}, {{from: before, to: slow}}])",
                     config, before, slow);
}

TEST_CASE("what is under way takes about a second to drain, and keeps a slow bolt at work") {
  const auto [before, slow] = GENERATE(table<std::string, std::string>({
      {"", "cost: 2ms"},
      {"cost: 2ms", "cost: 2ms"},
      {"options: {fanout: 100}", "cost: 2ms"},
      {"parallelism: 4", "cost: 20ms, parallelism: 8"},
      {"", "cost: 10ms, parallelism: 2, numTasks: 8"},
  }));
  const Duration stop_at = GENERATE(as<Duration>(), 10ms, 3s);
  CAPTURE(before, slow, stop_at.count());
  ManualRun run(behind_slow_bolt("", before, slow));
  while (run.now() < stop_at) run.take_turn_when_due();
  CHECK(run.of("slow").most_busy() > stop_at * 3 / 4);
  run.dataflow().conduct(&Conductor::stop_spouts, run.now());
  while (!run.dataflow().done() && run.now() < stop_at + 2s) run.take_turn_when_due();
  CHECK(run.dataflow().done());
}

TEST_CASE("a queue of a given size is filled, however slow its receiver") {
  ManualRun run(behind_slow_bolt("topology.executor.receive.buffer.size: 5000", "", "cost: 2ms"));
  run.settle();
  CHECK(run.emitted("before") >= 5000);
}

TEST_CASE("fast bolts get whole batches") {
  ManualRun run(behind_slow_bolt("", "", ""));
  while (run.emitted("load") == 0) REQUIRE(run.take_turn());
  CHECK(run.emitted("load") == Config().batch_size);
}

TEST_CASE("a bolt that may be slow keeps batches short only briefly where each takes many markers") {
  ManualRun run(R"(
spouts: [{id: load, type: generator, options: {count: 3000}}]
bolts:
  - {id: all, type: filter, parallelism: 48, options: {where: seq >= 0}}
  - {id: count, type: counter, parallelism: 48, options: {window: {length: 1h, time: seq, lag: 0s}}}
  - {id: unknown, type: script, options: {fields: [n], lua: "function process(t) emit(1) end"}}
streams: [{from: load, to: all}, {from: all, to: count}, {from: count, to: unknown}])");
  size_t turns = 0;
  while (run.take_turn()) ++turns;
  CHECK(run.executed("count") == 3000);
  // It takes about 32,000, and ten times that while the guess lasts as long as it does with few tasks.
  CHECK(turns < 60'000);
}

TEST_CASE("a dry run spares a sink that does not say where its rows go") {
  struct Sender final : Bolt {
    Coroutine process(Rows /*rows*/, Output& /*out*/) override { throw RunError("sent"); }
  };
  Registry registry = builtins();
  registry.add(OperatorSpec{.name = "sender", .plan = [](const Planning&) {
                              return SinkPlan{.make = [](Context&) { return std::make_unique<Sender>(); }};
                            }});
  const TempFolder folder;
  const std::string path = folder.write("t.yaml", R"(
spouts: [{id: load, type: generator, options: {count: 1}}]
bolts: [{id: send, type: sender}]
streams: [{from: load, to: send}])");
  const auto run_as = [&](DryRun dry_run) {
    Diagnostics diagnostics;
    const Topology topology = load_topology({.path = path, .dry_run = dry_run}, diagnostics).value();
    return run_locally(make_plan(topology, registry, diagnostics).value(), {}, {});
  };
  CHECK_THROWS_WITH(run_as(DryRun::No), "sent");
  CHECK(run_as(GENERATE(DryRun::Services, DryRun::Everything)).components.at(1).total().executed == 1);
}

TEST_CASE("running out of memory names the component and a remedy") {
  struct Greedy final : Bolt {
    Coroutine process(Rows /*rows*/, Output& /*out*/) override { throw std::bad_alloc(); }
  };
  Registry registry = builtins();
  registry.add(OperatorSpec{.name = "greedy", .plan = [](const Planning&) {
                              return SinkPlan{.make = [](Context&) { return std::make_unique<Greedy>(); }};
                            }});
  const std::string yaml = R"(
spouts: [{id: load, type: generator, options: {count: 1}}]
bolts: [{id: hoard, type: greedy}]
streams: [{from: load, to: hoard}])";
  CHECK_THROWS_WITH(run(yaml, {}, registry),
                    ContainsSubstring(R"(out of memory in the greedy "hoard"; give the run more memory)"));
}

TEST_CASE("a bolt pauses inside one tuple that gives very many") {
  constexpr size_t kWords = 300'000;
  std::string line;
  for (size_t i = 0; i < kWords; ++i) line += "w ";
  ManualRun run(fmt::format(R"(
config: {{topology.executor.receive.buffer.size: 1000, storm-run.batch.size: 1000}}
spouts: [{{id: text, type: values, options: {{fields: [line], rows: [[{}]]}}}}]
bolts: [{{id: split, type: normalizer}}, {{id: end, type: discard}}]
streams: [{{from: text, to: split}}, {{from: split, to: end}}])",
                            line));
  while (run.take_turn()) REQUIRE(run.emitted("split") - run.executed("end") < kWords / 10);
  CHECK(run.executed("end") == kWords);
}

}  // namespace
}  // namespace storm::test
