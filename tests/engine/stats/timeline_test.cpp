#include "engine/stats/timeline.h"

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using namespace std::chrono_literals;

/// A run of one bolt with two executors of one task each, whose clock is moved by hand.
struct History {
  void pass(Duration length, uint64_t tuples, Duration first_busy, Duration second_busy = {}) {
    now.elapsed += length;
    bolt().tasks[0].executed += tuples;
    bolt().tasks[0].queued = tuples;
    bolt().tasks[0].busy += first_busy;
    bolt().tasks[1].busy += second_busy;
  }
  void interval(uint64_t tuples, Duration first_busy, Duration second_busy = {}) {
    pass(1s, tuples, first_busy, second_busy);
    timeline.add(now, now.elapsed);
  }
  ComponentStats& bolt() { return now.components[0]; }

  RunStats now{.components = {{.id = "bolt", .executors = {{0, 0, 1}, {0, 1, 1}}, .tasks = {{}, {}}}}};
  Timeline timeline;
};

TEST_CASE_METHOD(History, "a point has its interval's counts and its busiest executor") {
  interval(10, 250ms, 500ms);
  interval(30, 950ms, 100ms);
  interval(0, 0ms);
  const RunStats stats = timeline.finish(now);
  REQUIRE(stats.timeline.size() == 3);
  CHECK(stats.timeline[0].components[0].capacity == 0.5);
  CHECK(stats.timeline[1].time == 2s);
  CHECK(stats.timeline[1].components[0].executed == 30);
  CHECK(stats.timeline[1].components[0].queued == 30);
  CHECK(stats.components[0].peak_capacity == 0.95);
  CHECK(stats.components[0].saturated == 1s);
}

TEST_CASE_METHOD(History, "the time left at the end joins the last whole interval") {
  interval(10, 100ms);
  interval(10, 100ms);
  pass(250ms, 5, 250ms);
  const RunStats stats = timeline.finish(now);
  REQUIRE(stats.timeline.size() == 2);
  CHECK(stats.timeline[1].time == 2250ms);
  CHECK(stats.timeline[1].length == 1250ms);
  CHECK(stats.timeline[1].components[0].executed == 15);
  CHECK(stats.components[0].peak_capacity == Approx(0.28));
}

TEST_CASE_METHOD(History, "a run shorter than an interval has one point") {
  const Duration length = GENERATE(0ms, 10ms);
  pass(length, 3, length);
  const RunStats stats = timeline.finish(now);
  REQUIRE(stats.timeline.size() == 1);
  CHECK(stats.timeline[0].components[0].executed == 3);
  CHECK(stats.timeline[0].components[0].capacity == (length > 0ms ? 1 : 0));
}

TEST_CASE_METHOD(History, "the stats so far have the latest interval and the peaks, and change nothing") {
  interval(10, 1s);
  interval(20, 500ms);
  const RunStats seen = timeline.so_far();
  CHECK(seen.latest.time == 2s);
  CHECK(seen.latest.components[0].executed == 20);
  CHECK(seen.components[0].peak_capacity == 1);
  CHECK(timeline.finish(now).timeline.size() == 2);
}

TEST_CASE_METHOD(History, "an interval in which executors were merged goes by the new ones") {
  interval(1, 400ms, 400ms);
  bolt().executors = {{0, 0, 2}};
  interval(1, 250ms, 250ms);
  CHECK(timeline.finish(now).timeline[1].components[0].capacity == 0.5);
}

TEST_CASE_METHOD(History, "the children of one executor's tasks work at once") {
  bolt().executors = {{0, 0, 2}};
  bolt().tasks[0].busy_elsewhere = 600ms;
  bolt().tasks[1].busy_elsewhere = 500ms;
  interval(1, 650ms, 600ms);
  bolt().tasks[1].busy_elsewhere += 250ms;
  interval(1, 0ms, 250ms);
  const RunStats stats = timeline.finish(now);
  CHECK(stats.timeline[0].components[0].capacity == 0.75);
  CHECK(stats.timeline[1].components[0].capacity == 0.25);
}

TEST_CASE_METHOD(History, "a long history is merged, and keeps its sums and its peaks") {
  static constexpr size_t kMost = Timeline::kMostPoints;
  const auto [intervals, points] = GENERATE(table<size_t, size_t>(
      {{kMost, kMost}, {kMost + 1, kMost / 2 + 1}, {2 * kMost, kMost}, {4 * kMost + 3, kMost / 2 + 1}}));
  Dice dice(intervals);
  for (size_t i = 0; i < intervals; ++i) interval(dice.below(100), i == 7 ? 1s : dice.between(0, 800) * 1ms);
  const RunStats stats = timeline.finish(now);
  CHECK(stats.timeline.size() == points);

  Instant time{};
  uint64_t executed = 0;
  double busy_s = 0;
  for (const TimelinePoint& point : stats.timeline) {
    time += point.length;
    REQUIRE(point.time == time);
    executed += point.components[0].executed;
    busy_s += point.components[0].capacity * to_seconds(point.length);
  }
  CHECK(time == now.elapsed);
  CHECK(executed == bolt().total().executed);
  CHECK(busy_s == Approx(to_seconds(bolt().total().busy)));
  CHECK(stats.components[0].peak_capacity == 1);
  CHECK(stats.components[0].saturated == 1s);
  CHECK(stats.latest.length == 1s);
}

}  // namespace
}  // namespace storm::test
