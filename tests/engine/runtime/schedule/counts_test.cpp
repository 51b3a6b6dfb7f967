#include <fmt/core.h>

#include <map>

#include "tests/support/catch.h"
#include "tests/support/run.h"

namespace storm::test {
namespace {

using Names = std::vector<std::string>;

struct Corpus {
  std::string text;
  std::map<std::string, uint64_t> counts;
  uint64_t words = 0;
};

Corpus random_corpus(Dice& dice) {
  static const Names kStems = {"a", "be", "storm", "été", "буря", "longerthanfifteenbytes"};
  const size_t variety = dice.pick<size_t>({1, 5, 500});
  Corpus corpus;
  for (size_t lines = dice.below(120); lines > 0; --lines) {
    for (size_t left = dice.below(8); left > 0; --left, ++corpus.words) {
      const std::string word = dice.pick(kStems) + std::to_string(dice.below(variety));
      ++corpus.counts[word];
      corpus.text += word + " ";
    }
    corpus.text += "\n";
  }
  return corpus;
}

/// A word count of a random shape: reader, normalizers, counters that may be partial, and a sorting printer.
class RandomTopology {
 public:
  explicit RandomTopology(Dice& dice) : dice_(dice) {
    std::string last = "read";
    for (size_t left = dice.below(3); left > 0; --left) {
      last = add(fmt::format("split{}", left), "normalizer", "", {last}, dice.pick(kAnyTask));
    }
    const std::string grouping = dice.pick(kAnyTask);
    if (dice.one_in(5)) {
      add("count", "counter", "", {add("split", "normalizer", "direct: true", {last}, grouping)}, "direct");
      return;
    }
    Names senders = {add("split", "normalizer", "", {last}, grouping)};
    if (dice.one_in(3)) {
      senders.push_back(add("twin", "normalizer", "mode: whitespace", {last}, dice.pick(kAnyTask)));
    }
    copies_ = senders.size();
    const bool merges = dice.one_in(2);
    if (merges) senders = {add("partial", "counter", "", senders, dice.pick(kSplitKey) + combine())};
    add("count", "counter", merges ? "weight: count" : "", senders, dice.pick(kByKey) + combine());
  }

  /// How often each word is counted.
  uint64_t copies() const { return copies_; }

  std::string yaml() const {
    const std::vector<int> sizes = {1, 1, 2, 7, 64, 16'384};
    const int batch = dice_.pick(sizes);
    const int queue = dice_.pick(sizes);
    const int64_t workers = dice_.between(1, 3);
    return fmt::format(R"(
config: {{storm-run.batch.size: {}, topology.executor.receive.buffer.size: {}, topology.workers: {}}}
spouts:
  - {{id: read, type: line-reader, {}}}
bolts:
{}  - {{id: print, type: printer, options: {{sort: [word]}}}}
streams:
{}  - {{from: count, to: print}})",
                       batch, queue, workers, parallelism(), bolts_, streams_);
  }

 private:
  inline static const Names kAnyTask = {"shuffle", "none", "local-or-shuffle", "global"};
  inline static const Names kSplitKey = {"shuffle", "local-or-shuffle", "{type: partial-key, args: word}"};
  inline static const Names kByKey = {"{type: fields, args: word}", "{type: fields, args: word}", "global",
                                      "{type: custom, name: first-letter}"};

  std::string combine() const { return dice_.one_in(2) ? ", combine: true" : ""; }

  std::string parallelism() const {
    const int64_t executors = dice_.between(1, 4);
    return fmt::format("parallelism: {}, numTasks: {}", executors, executors + dice_.between(0, 3));
  }

  std::string add(const std::string& id, const std::string& type, const std::string& options,
                  const Names& senders, const std::string& grouping) {
    bolts_ +=
        fmt::format("  - {{id: {}, type: {}, {}, options: {{{}}}}}\n", id, type, parallelism(), options);
    for (const std::string& sender : senders) {
      streams_ += fmt::format("  - {{from: {}, to: {}, grouping: {}}}\n", sender, id, grouping);
    }
    return id;
  }

  Dice& dice_;
  std::string bolts_;
  std::string streams_;
  uint64_t copies_ = 1;
};

TEST_CASE("random topologies count as a map does") {
  const TempFolder folder;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    const Corpus corpus = random_corpus(dice);
    const RandomTopology topology(dice);
    const std::string yaml = topology.yaml();
    const size_t threads = 1 + dice.below(4);
    CAPTURE(seed, threads, yaml);

    std::string expected;
    for (const auto& [word, count] : corpus.counts) {
      expected += fmt::format("{}\t{}\n", word, count * topology.copies());
    }
    const Ran ran = run(yaml, {.inputs = {"read=" + folder.write("text", corpus.text)}, .threads = threads});
    REQUIRE(ran.out == expected);
    REQUIRE(ran.of("split").total().emitted == corpus.words);
    REQUIRE(ran.of("print").total().executed == corpus.counts.size());
  }
}

Ran spread(const std::string& grouping, const std::string& generator_options) {
  return run(fmt::format(R"(
config: {{storm-run.batch.size: 7, topology.workers: 2}}
spouts: [{{id: load, type: generator, options: {{{}}}}}]
bolts: [{{id: end, type: discard, parallelism: 5}}]
streams: [{{from: load, to: end, grouping: {}}}])",
                         generator_options, grouping));
}

std::vector<uint64_t> sorted_loads(const Ran& ran) {
  std::vector<uint64_t> loads;
  for (const TaskStats& task : ran.of("end").tasks) loads.push_back(task.executed);
  std::ranges::sort(loads);
  return loads;
}

TEST_CASE("each grouping spreads the load as it promises") {
  using Loads = std::vector<uint64_t>;
  CHECK(sorted_loads(spread("shuffle", "count: 1003")) == Loads{200, 200, 201, 201, 201});
  CHECK(sorted_loads(spread("none", "count: 1003")) == Loads{200, 200, 201, 201, 201});
  CHECK(sorted_loads(spread("{type: fields, args: key}", "count: 100, keys: 1")) == Loads{0, 0, 0, 0, 100});
  CHECK(sorted_loads(spread("{type: partial-key, args: key}", "count: 100, keys: 1")) ==
        Loads{0, 0, 0, 50, 50});
  const Ran local = spread("local-or-shuffle", "count: 100");
  CHECK(sorted_loads(local) == Loads{0, 0, 0, 50, 50});
  CHECK(local.of("end").total().remote == 0);
}

TEST_CASE("tuples from one task to another keep their order") {
  const Ran ran = run(R"(
config: {storm-run.batch.size: 3, topology.executor.receive.buffer.size: 2}
spouts: [{id: load, type: generator, options: {count: 2000}}]
bolts: [{id: print, type: printer, parallelism: 3, options: {with-task: true}}]
streams: [{from: load, to: print, grouping: {type: fields, args: key}}])");
  std::map<char, std::vector<int>> by_task;
  for (const std::string& line : ran.lines()) {
    by_task[line[0]].push_back(std::stoi(line.substr(line.find('\t', 2))));
  }
  CHECK(by_task.size() == 3);
  for (const auto& [task, numbers] : by_task) CHECK(std::ranges::is_sorted(numbers));
}

}  // namespace
}  // namespace storm::test
