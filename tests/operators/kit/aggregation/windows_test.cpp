#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

struct Event {
  int64_t time;
  std::string key;
  int64_t amount;
};

struct Job {
  /// 0 for running totals.
  int64_t length;
  int64_t slide;
  std::optional<int64_t> lag;
  /// Each is a source of its own.
  std::vector<std::vector<Event>> files;

  std::string window() const {
    return fmt::format("{{time: ts, slide: {}ms{}{}}}", slide,
                       length > 0 ? fmt::format(", length: {}ms", length) : "",
                       lag ? fmt::format(", lag: {}ms", *lag) : "");
  }
};

/// With a lag, no event is further than `disorder` behind the newest before it. Without, any order will do.
Job random_job(Dice& dice, int64_t disorder_past_lag = 0) {
  Job job{.slide = dice.pick<int64_t>({1, 7, 100})};
  job.length = job.slide * dice.between(0, 4);
  if (disorder_past_lag > 0 || !dice.one_in(3)) job.lag = dice.between(0, 3 * job.slide);
  for (int64_t files = dice.between(1, 3); files > 0; --files) {
    std::vector<Event>& events = job.files.emplace_back();
    int64_t newest = dice.between(-5, 5) * job.slide;
    for (int64_t count = dice.between(0, 150); count > 0; --count) {
      newest +=
          dice.one_in(40) ? 9 * job.slide : dice.between(0, job.slide) / (dice.one_in(4) ? 1 : job.slide + 1);
      const int64_t behind = dice.between(0, job.lag.value_or(20 * job.slide) + disorder_past_lag);
      events.push_back({newest - behind, dice.one_in(4) ? "hot" : fmt::format("k{}", dice.below(12)),
                        dice.between(-9, 9)});
    }
  }
  return job;
}

using Window = std::pair<int64_t, int64_t>;

/// The amounts of each key in each window, by trying every window on every event.
std::map<Window, std::map<std::string, std::vector<int64_t>>> plain_windows(const Job& job) {
  std::vector<Event> all;
  for (const auto& file : job.files) all.insert(all.end(), file.begin(), file.end());
  std::map<Window, std::map<std::string, std::vector<int64_t>>> windows;
  if (all.empty()) return windows;
  const auto [first, last] = std::ranges::minmax(all, {}, &Event::time);
  int64_t origin = first.time;
  while (origin % job.slide != 0) --origin;
  for (int64_t end = origin + job.slide; end - std::max(job.length, job.slide) <= last.time;
       end += job.slide) {
    const int64_t start = job.length > 0 ? end - job.length : origin;
    for (const Event& event : all) {
      if (event.time >= start && event.time < end) windows[{start, end}][event.key].push_back(event.amount);
    }
  }
  return windows;
}

/// Runs the bolts, the first of which is `first`, behind a reader and parsers of random sizes.
Ran run_job(const Job& job, Dice& dice, const std::string& bolts, const std::string& streams) {
  const TempFolder folder;
  RunHow how{.threads = dice.pick<size_t>({1, 2, 3})};
  for (const std::vector<Event>& events : job.files) {
    std::string text;
    for (const auto& [time, key, amount] : events)
      text += fmt::format(R"({{"ts":{},"key":"{}","n":{}}})"
                          "\n",
                          time, key, amount);
    how.inputs.push_back("read=" + folder.write(std::to_string(how.inputs.size()), text));
  }
  const std::string yaml = fmt::format(R"(
config: {{storm-run.batch.size: {}, topology.executor.receive.buffer.size: {}}}
spouts: [{{id: read, type: line-reader, parallelism: {}}}]
bolts:
  - {{id: parse, type: json-parser, parallelism: {}, options: {{fields: [key, ts, n]}}}}{}
streams:
  - {{from: read, to: parse}}{})",
                                       dice.pick<int>({1, 3, 1000}), dice.pick<int>({1, 8, 1000}),
                                       dice.between(1, 3), dice.between(1, 5), bolts, streams);
  UNSCOPED_INFO(yaml);
  return run(yaml, how);
}

TEST_CASE("windows and two-stage rankings equal a plain reference") {
  Dice dice(GENERATE(range<uint64_t>(0, 80)));
  const Job job = random_job(dice);
  const auto top = static_cast<size_t>(dice.between(1, 5));
  std::vector<std::string> expected;
  for (const auto& [window, keys] : plain_windows(job)) {
    std::set<std::pair<int64_t, std::string>> ranked;
    for (const auto& [key, amounts] : keys) ranked.emplace(-std::ssize(amounts), key);
    for (size_t place = 0; const auto& [count, key] : ranked) {
      if (place++ < top)
        expected.push_back(fmt::format("{}\t{}\t{}\t{}", window.first, window.second, key, -count));
    }
  }

  const bool merged = dice.one_in(3);
  std::string bolts = fmt::format(R"(
  - {{id: count, type: counter, parallelism: {}, options: {{window: {}{}}}}}
  - {{id: part, type: ranker, parallelism: {}, options: {{top: {}}}}}
  - {{id: last, type: ranker, options: {{top: {}}}}})",
                                  dice.between(1, 5), job.window(),
                                  merged ? "" : fmt::format(", top: {}", top), dice.between(1, 4), top, top);
  std::string streams =
      fmt::format(R"(
  - {{from: parse, to: count, grouping: {}, combine: {}}}
  - {{from: {}, to: part, grouping: shuffle}}
  - {{from: part, to: last}})",
                  merged ? "partial-key" : "fields", dice.one_in(2), merged ? "merge" : "count");
  if (merged) {
    bolts += fmt::format("\n  - {{id: merge, type: counter, parallelism: {}, options: {{weight: count}}}}",
                         dice.between(1, 3));
    streams += fmt::format("\n  - {{from: count, to: merge, combine: {}}}", dice.one_in(2));
  }
  const Ran ran = run_job(job, dice, bolts, streams);
  CHECK(ran.lines() == expected);
  CHECK(ran.of("count").total().late == 0);
}

TEST_CASE("windowed aggregates equal a plain reference") {
  Dice dice(GENERATE(range<uint64_t>(100, 150)));
  const Job job = random_job(dice);
  std::vector<std::string> expected;
  for (auto& [window, keys] : plain_windows(job)) {
    for (auto& [key, amounts] : keys) {
      std::ranges::sort(amounts);
      expected.push_back(fmt::format(
          "{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}", window.first, window.second, key, amounts.size(),
          std::accumulate(amounts.begin(), amounts.end(), int64_t{0}), amounts.front(), amounts.back(),
          std::set(amounts.begin(), amounts.end()).size(), amounts[(amounts.size() - 1) / 2]));
    }
  }
  std::ranges::sort(expected);
  const std::string bolts = fmt::format(R"yaml(
  - id: sum
    type: aggregate
    parallelism: {}
    options:
      by: key
      window: {}
      compute: {{a: count(), b: sum(n), c: min(n), d: max(n), e: distinct(n), f: p50(n)}})yaml",
                                        dice.between(1, 4), job.window());
  const std::string streams = fmt::format("\n  - {{from: parse, to: sum, combine: {}}}", dice.one_in(2));
  CHECK(run_job(job, dice, bolts, streams).sorted_lines() == expected);
}

TEST_CASE("a tuple that is too far behind is counted in all its windows or tallied as late") {
  Dice dice(GENERATE(range<uint64_t>(200, 240)));
  Job job = random_job(dice, 500);
  job.length = std::max(job.length, job.slide);
  const Ran ran =
      run_job(job, dice,
              fmt::format("\n  - {{id: count, type: counter, parallelism: {}, options: {{window: {}}}}}",
                          dice.between(1, 4), job.window()),
              fmt::format("\n  - {{from: parse, to: count, combine: {}}}", dice.one_in(2)));
  int64_t counted = 0;
  std::set<std::string> windows_and_keys;
  for (const std::string& line : ran.lines()) {
    counted += std::stoll(line.substr(line.rfind('\t')));
    CHECK(windows_and_keys.insert(line.substr(0, line.rfind('\t'))).second);
  }
  int64_t on_time = -static_cast<int64_t>(ran.of("count").total().late);
  for (const auto& file : job.files) on_time += std::ssize(file);
  CHECK(counted == on_time * (job.length / job.slide));
}

}  // namespace
}  // namespace storm::test
