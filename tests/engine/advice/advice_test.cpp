#include <fmt/core.h>
#include <re2/re2.h>

#include <nlohmann/json.hpp>

#include "engine/advice/key_sample.h"
#include "engine/topology/yaml.h"
#include "engine/topology/yaml_writer.h"
#include "tests/support/shell.h"

namespace storm::test {
namespace {

using Json = nlohmann::json;

/// A generator of 1000 tuples a second into one bolt, "step".
struct Advising {
  void given(const std::string& load, const std::string& step, const std::string& grouping = "shuffle",
             int workers = 1) const {
    folder.write("t.yaml", fmt::format(R"(
config: {{topology.workers: {}}}
spouts: [{{id: load, type: generator, options: {{phases: [{{rate: 1000, for: 3s}}], {}}}}}]
bolts: [{{id: step, {}}}, {{id: end, type: discard}}]
streams: [{{from: load, to: step, grouping: {}}}, {{from: step, to: end}}]
)",
                                       workers, load, step, grouping));
  }

  std::string output(const std::string& script) const {
    const CapturedRun result = shell(folder, script);
    CAPTURE(script, result.err);
    REQUIRE(result.status == 0);
    return result.out;
  }

  std::string sentences(const std::string& arguments = "") const {
    return output("storm-run advise t.yaml --simulate " + arguments);
  }
  Json advice(const std::string& arguments = "") const {
    return Json::parse(sentences("--json --write tuned.yaml " + arguments));
  }
  /// The stats of the step in the topology that `advice` wrote.
  Json tuned() const {
    output("storm-run simulate tuned.yaml --stats-json stats.json");
    return Json::parse(folder.read("stats.json"))["components"]["step"];
  }

  TempFolder folder;
};

constexpr const char* kByKey = "{type: fields, args: [key]}";

std::vector<std::string> kinds(const Json& advice) {
  std::vector<std::string> names;
  for (const Json& finding : advice["findings"]) names.push_back(finding["kind"]);
  return names;
}

TEST_CASE_METHOD(Advising, "the size is the rate times the cost over the utilization") {
  const auto [arguments, executors] = GENERATE(table<std::string, int>(
      {{"", 10}, {"--utilization 1", 7}, {"--rate 200", 2}, {"--rate 5e3 --utilization 0.5", 70}}));
  given("keys: 9", "type: work, cost: 7ms, parallelism: 4");
  CHECK(advice(arguments)["parallelism"] == Json{{"load", 1}, {"step", executors}, {"end", 1}});
  check_holds(sentences(arguments), "this holds");
}

TEST_CASE_METHOD(Advising, "a keyed bolt is sized by where its keys really go") {
  given(GENERATE("keys: 12", "keys: 40, zipf: 0.5", "keys: 300, zipf: 0.7"), "type: work, cost: 4ms", kByKey);
  CHECK(advice()["parallelism"]["step"] > 5);
  CHECK(tuned()["capacity"] <= 0.72);
}

TEST_CASE_METHOD(Advising, "a hot key is named as text, and combined away") {
  given(R"(keys: 5, hot: {"007\e[2J": 0.5})", "type: counter, cost: 4ms, parallelism: 4", kByKey);
  const Json hot = advice()["findings"].at(0);
  CHECK(hot["key"] == Json{"007\x1b[2J"});
  CHECK(hot["share"].get<double>() == Approx(0.5).margin(0.03));
  CHECK(hot["ceiling_per_s"].get<double>() == Approx(500).margin(30));
  CHECK(tuned()["saturated_s"] == 0);
  CHECK(sentences().find('\x1b') == std::string::npos);
}

TEST_CASE_METHOD(Advising, "a hot key that cannot be combined or spread is admitted") {
  given("hot: {big: 0.5}", "type: counter, cost: 4ms, options: {running: true}", kByKey);
  check_holds(sentences(), R"(does not hold 1,000 tuples/s: "step" cannot keep up)");
  check_holds(sentences("--rate 900"), "stand-ins of the measured costs, this does not hold");
}

TEST_CASE_METHOD(Advising, "a hot key whose tuples must meet is not to be split") {
  const std::string step =
      GENERATE("type: dedupe, options: {by: key}", "type: counter, options: {window: {gap: 1s}}");
  given("hot: {big: 0.5}", step + ", cost: 4ms", kByKey);
  const std::string text = sentences();
  check_holds(text, "must meet in one task");
  CHECK(text.find("partial-key") == std::string::npos);
}

TEST_CASE_METHOD(Advising, "a pending limit that is too low is named, and shows as backlog") {
  given("keys: 9", "type: work, cost: 5ms, parallelism: 8");
  const std::string limit = "--set config.topology.max.spout.pending=2";
  check_holds(sentences(limit), "Raise topology.max.spout.pending");
  output("storm-run simulate t.yaml --stats-json stats.json " + limit);
  CHECK(Json::parse(folder.read("stats.json"))["components"]["load"]["peak_backlog"] ==
        Approx(1800).margin(20));
}

TEST_CASE_METHOD(Advising, "a cost longer than an interval is not taken for saturation") {
  given("keys: 9", "type: work, cost: 2s");
  check_holds(sentences("--set 'load.options.phases=[{rate: 2, for: 1m}]'"), "for 0 s as advised");
}

TEST_CASE_METHOD(Advising, "a hot key into a bolt without state is spread") {
  given("hot: {big: 0.3}", "type: work, cost: 4ms", kByKey);
  CHECK(kinds(advice()) == std::vector<std::string>{"hot-key"});
  CHECK(tuned()["capacity"] <= 0.72);
}

TEST_CASE_METHOD(Advising, "colliding keys and too few keys are no hot key") {
  const auto [load, step, words] = GENERATE(table<std::string, std::string, std::string>(
      {{"hot: {a: 0.2, e: 0.2}", "type: work, cost: 2ms, parallelism: 4", "collide on task 0 of 4"},
       {"keys: 3", "type: counter, cost: 4ms, parallelism: 16", "too few keys"}}));
  given(load, step, kByKey);
  const Json json = advice();
  CHECK(kinds(json) == std::vector<std::string>{"bottleneck"});
  check_holds(json["findings"][0]["message"], words);
  CHECK(tuned()["capacity"] <= 0.72);
}

TEST_CASE_METHOD(Advising, "numTasks is kept while it is enough") {
  given("keys: 9", "type: work, cost: 2ms, numTasks: 8");
  CHECK(kinds(advice()) == std::vector<std::string>{"bottleneck"});
  CHECK(tuned()["executors"].size() == 4);
  CHECK(tuned()["tasks"].size() == 8);
  CHECK(kinds(advice("--rate 7000")) == std::vector<std::string>{"bottleneck", "too-few-tasks"});
  CHECK(tuned()["executors"].size() == 20);
}

TEST_CASE_METHOD(Advising, "fewer tasks are advised with the keys that collide") {
  given("keys: 1000", "type: work, cost: 9ms, parallelism: 16, numTasks: 32", kByKey);
  const std::string text = sentences("--set 'load.options.phases=[{rate: 1000, for: 20s}]'");
  check_holds(text, "more collide on task ");
  check_holds(text, R"("step" from 16 to 14 executors, with numTasks from 32 to 14.)");
}

TEST_CASE_METHOD(Advising, "doing what the text says gives the written sizes") {
  const std::string step = GENERATE(
      "type: work, cost: 4ms", "type: work, cost: 4ms, numTasks: 4",
      "type: work, cost: 4ms, parallelism: 2, numTasks: 60",
      "type: script, cost: 1ms, parallelism: 9, options: {fields: [a], lua: 'function process() end'}");
  given("keys: 40", step, kByKey);
  const std::string text = sentences("--write tuned.yaml");
  CAPTURE(text);
  std::string executors;
  std::string tasks;
  REQUIRE(RE2::PartialMatch(text, R"(The changes: "step" from \d+ to (\d+) executor)", &executors));
  std::string sets = " --set step.parallelism=" + executors;
  if (RE2::PartialMatch(text, R"(with numTasks (?:set|from \d+) to (\d+))", &tasks))
    sets += " --set step.numTasks=" + tasks;
  CHECK(output("storm-run graph t.yaml" + sets) ==
        output("sed 1i'name: t' tuned.yaml >named.yaml; storm-run graph named.yaml"));
}

TEST_CASE_METHOD(Advising, "no value of a placeholder is written, printed or reported") {
  output("mkdir lib-HIDDEN out; echo 'cost=3ms\nlist=[x, HIDDEN]\nn=2\ntasks=8' >p");
  folder.write("lib-HIDDEN/more.yaml", R"(
config: {"key.${ENV-A}": "a $${plain} ${list[1]}"}
bolts:
  - id: print
    type: printer
    options: {path: "${ENV-A}.tsv", limit: ${n}}
)");
  folder.write("t.yaml", R"(
name: app-${ENV-A}
includes: [${ENV-FILE}]
spouts:
  - {id: load, type: generator, options: {phases: [{rate: 1000, for: 3s}], hot: {${ENV-A}: 0.5}}}
bolts:
  - id: count-${ENV-A}
    type: counter
    cost: ${cost}
    parallelism: ${n}
    numTasks: ${tasks}
streams:
  - {from: load, to: count-${ENV-A}, grouping: {type: fields, args: [key]}}
  - {from: count-${ENV-A}, to: print, name: "${ENV-A}"}
)");
  const std::string run = "export A=HIDDEN FILE=lib-HIDDEN/more.yaml; storm-run ";
  const std::string advise = run + "advise t.yaml --simulate --filter p ";
  const std::string text = output(advise + "--write out/tuned.yaml --report report.html");
  const std::string written = folder.read("out/tuned.yaml");
  for (const std::string& shown : {text, written, output(advise + "--json"), folder.read("report.html")}) {
    CAPTURE(shown);
    CHECK(shown.find("HIDDEN") == std::string::npos);
  }
  check_holds(text, R"("count-${ENV-A}" has a hot key: "${ENV-A}")");
  check_holds(text, "(in place of ${n})");
  for (const char* kept :
       {"cost: ${cost}\n", "numTasks: ${tasks}\n", "limit: ${n}\n", R"("a $${plain} ${list[1]}")"})
    check_holds(written, kept);
  CHECK(output(run + "simulate out/tuned.yaml --filter p; wc -l <lib-HIDDEN/HIDDEN.tsv") == "2\n");
}

TEST_CASE_METHOD(Advising, "a secret that came from no placeholder gets one") {
  given("keys: 9", "type: work, cost: 1ms");
  sentences("--write tuned.yaml --set 'config.properties={sasl.password: hunter2}'");
  check_holds(folder.read("tuned.yaml"), R"(sasl.password: "${sasl.password}")");
}

TEST_CASE_METHOD(Advising, "local-or-shuffle is given up only where it overloads") {
  given("keys: 9", "type: work, cost: 2ms, parallelism: 4", "local-or-shuffle", 4);
  CHECK(kinds(advice()) == std::vector<std::string>{"local-overload"});
  CHECK(tuned()["capacity"] <= 0.7);
  CHECK(kinds(advice("--rate 300")).empty());
}

TEST_CASE_METHOD(Advising, "no size is advised that would change the results") {
  given("keys: 900", "type: counter, cost: 2ms, options: {top: 3}", kByKey);
  CHECK(advice()["parallelism"]["step"] == 1);
  check_holds(sentences(), "More tasks would change its results");
}

TEST_CASE_METHOD(Advising, "a burst is shortened before its peak falls") {
  given("keys: 9", "type: work, cost: 8ms");
  const std::string text = sentences("--rate 250 --utilization 1");
  check_holds(text, "saturated for 24 s now, and for 12 s as advised");
  check_holds(text, "starts to fall at 9 executors");
}

TEST_CASE_METHOD(Advising, "what cannot be judged or built is not advised or written") {
  const auto [arguments, words] =
      GENERATE(table<std::string, std::string>({{"--duration 5ms", "too short to judge"},
                                                {"--set step.cost=0s", "No component has a cost"},
                                                {"--rate 1e12", "comes near"}}));
  given("keys: 9", "type: work, cost: 1ms");
  check_holds(sentences(arguments), words);
  CHECK(output("storm-run advise t.yaml --simulate --write no.yaml >out " + arguments + "; echo $?; ls") ==
        "1\nout\nt.yaml\n");
}

TEST_CASE_METHOD(Advising, "a spout that never ends is not run again to check the advice") {
  folder.write("t.yaml", R"(
spouts:
  - {id: load, type: generator, options: {phases: [{rate: 1000, for: 3s}]}}
  - {id: words, type: random-words, options: {words: [a, b]}}
bolts: [{id: step, type: work, cost: 7ms}, {id: end, type: discard}, {id: other, type: discard}]
streams: [{from: load, to: step}, {from: step, to: end}, {from: words, to: other}]
)");
  CHECK(advice("--duration 4s --set step.parallelism=8")["parallelism"]["step"] == 10);
}

TEST_CASE_METHOD(Advising, "bad usage of advise is refused before the run") {
  const std::string arguments = GENERATE("--rate 0", "--rate nan", "--rate 5k", "--utilization 70");
  given("keys: 9", "type: work, cost: 1ms");
  CHECK(shell(folder, "storm-run advise t.yaml --simulate " + arguments).status == 2);
  check_holds(shell(folder, "storm-run advise t.yaml --simulate --write t.yaml").err, "it is also an input");
}

TEST_CASE_METHOD(Advising, "advise leaves a printer's file, and what it writes runs from another folder") {
  folder.write("t.yaml", R"(
spouts: [{id: read, type: line-reader, options: {paths: ["in*.txt"]}}]
bolts:
  - {id: step, type: map, cost: 1ms, options: {keep: [], set: {text: "'$${kept}'"}}}
  - {id: print, type: printer, options: {path: out.tsv, limit: 1}}
streams: [{from: read, to: step}, {from: step, to: print}]
)");
  output("seq 100 >in.txt; echo old >out.tsv; mkdir -p a/b");
  check_holds(sentences("--rate 2000 --write a/b/tuned.yaml"), R"("step" from 1 to 3 executors)");
  CHECK(folder.read("out.tsv") == "old\n");
  output("cd a && storm-run b/tuned.yaml");
  CHECK(folder.read("out.tsv") == "${kept}\n");
}

void check_same(const Node& read, const Node& original) {
  CHECK(read.shape == original.shape);
  CHECK(read.text == original.text);
  CHECK(read.value().kind() == original.value().kind());
  REQUIRE(read.items.size() == original.items.size());
  for (size_t i = 0; i < read.items.size(); ++i) check_same(read.items[i], original.items[i]);
  for (size_t i = 0; i < read.keys.size(); ++i) CHECK(read.keys[i].text == original.keys[i].text);
}

TEST_CASE("written YAML reads back as the same document") {
  const std::vector<std::string> pieces = {"a",    "1",    " ",  "\n", "\n", "#",  ": ",     "-",
                                           "\"",   "'",    "\\", "\t", "\r", "é",  "\u00A0", "\u2028",
                                           "null", "true", "[",  "}",  ",",  "<<", "|",      "."};
  Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    Node text = Node::scalar("", {});
    for (size_t count = dice.below(5); count > 0; --count) text.text += dice.pick(pieces);
    text.quoted = dice.one_in(2);
    Node map = Node::empty(Node::Shape::Map, {});
    map.set(text, text);
    Node list = Node::empty(Node::Shape::List, {});
    list.items = {text, map, Node(), Node::empty(Node::Shape::Map, {})};
    list.items.push_back(Node(list));
    Node document = map;
    document.set(Node::scalar("list", {}), list);

    const std::string yaml = write_yaml(document);
    CAPTURE(yaml);
    Diagnostics diagnostics;
    const std::optional<Node> read =
        parse_yaml(std::make_shared<SourceText>(SourceText{"", yaml}), diagnostics);
    REQUIRE(read);
    check_same(*read, document);
  }
}

TEST_CASE("the key sample weighs the end of a long stream as it does the start") {
  const auto rows_of = [](int64_t key) {
    const auto batch = std::make_shared<Batch>();
    batch->size = 1000;
    batch->columns.emplace_back().assign(batch->size, Value::of_int(key));
    return Slice{batch, 0, batch->size};
  };
  const Slice early = rows_of(1);
  const Slice late = rows_of(2);
  KeySample sample({0});
  for (int i = 0; i < 1000; ++i) sample.add(Rows(i < 250 ? early : late, 0));
  const KeyShares shares = sample.shares();
  REQUIRE(shares.heavy.size() == 2);
  CHECK(shares.heavy[0].key[0].text == "2");
  CHECK(shares.heavy[0].share == Approx(0.75).margin(0.01));
}

}  // namespace
}  // namespace storm::test
