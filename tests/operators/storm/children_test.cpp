#include <fmt/core.h>

#include <set>
#include <sstream>

#include "operators/storm/multilang/multilang.h"
#include "operators/storm/multilang/tuple_allowance.h"
#include "tests/support/shell.h"

namespace storm::test {
namespace {

/// A folder with the child and the topologies of the cases.
struct Children {
  Children() { std::filesystem::copy("tests/cases/children", folder.path()); }

  CapturedRun expect_status(int status, const std::string& script) const {
    CapturedRun result = shell(folder, script);
    CAPTURE(script, result.err);
    CHECK(result.status.value_or(-1) == status);
    return result;
  }

  TempFolder folder;
};

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TEST_CASE_METHOD(Children, "every tracked line arrives though the child is killed 100 times") {
  constexpr size_t kKills = 100;
  constexpr size_t kLines = 3000;
  Dice dice(5);
  std::string lives;
  for (size_t life = 0; life < kKills; ++life) lives += fmt::format("{}e-6 ", dice.between(1, 10'000));
  folder.write("lives", lives);
  // On a busy machine, many of the kills may find the child at the same line.
  const CapturedRun result =
      expect_status(0, fmt::format("seq {} | storm-run shell.yaml --set read.options.reliable=true "
                                   "--set read.options.max-replays={} "
                                   "--set 'child.options.command=[python3, -S, child.py, killed]'",
                                   kLines, kKills));
  const auto restarts = [](const std::string& line) { return line.ends_with("starting it again"); };
  CHECK(std::ranges::count_if(lines_of(result.err), restarts) == kKills);
  const std::vector<std::string> lines = lines_of(result.out);
  std::set<std::string> wanted;
  for (size_t line = 1; line <= kLines; ++line) wanted.insert(std::to_string(line));
  CHECK(std::set(lines.begin(), lines.end()) == wanted);
}

TEST_CASE_METHOD(Children, "no child or grandchild outlives a run that is killed") {
  // They hold the fifo open, so `cat` ends only once they are all gone.
  expect_status(0, R"(
mkdir tmp
mkfifo alive
TMPDIR=tmp storm-run shell.yaml --set \
  'child.options.command=[sh, -c, "exec 3>alive; sleep 600 & echo up >&3; exec sleep 600"]' </dev/null &
{ read -r; kill -KILL $!; timeout 60 cat; } <alive
)");
}

TEST_CASE_METHOD(Children, "a stopped spout's child is deactivated, and nothing is left pending") {
  const CapturedRun result = expect_status(143, R"(
mkfifo out
storm-run shell-spout.yaml --set 'child.options.command=[python3, child.py, endless_spout]' >out &
{ read -r; kill -TERM $!; cat; } <out
wait $!
)");
  CHECK(result.err == "storm-run: child[0]: deactivated\n");
}

TEST_CASE_METHOD(Children, "windows with lag close behind a child while the input is still open") {
  folder.write("lag.yaml", R"yaml(
spouts: [{id: read, type: line-reader}]
bolts:
  - {id: child, type: shell, parallelism: 2, options: {command: [python3, child.py, echo], fields: [line]}}
  - {id: parse, type: json-parser, options: {fields: [ts]}}
  - {id: count, type: aggregate, options: {compute: {n: count()}, window: {length: 1s, time: ts, lag: 0s}}}
streams: [{from: read, to: child}, {from: child, to: parse}, {from: parse, to: count}]
)yaml");
  CHECK(expect_status(0, R"(
coproc storm-run lag.yaml
printf '{"ts": %d}\n' 100 900 1000 >&"${COPROC[1]}"
head -n 1 <&"${COPROC[0]}"
)")
            .out == "0\t1000\t2\n");
}

TEST_CASE_METHOD(Children, "a run that is ended and resumed loses no tuple that its child had yet to ack") {
  const auto [signal, child] = GENERATE(table<std::string, std::string>(
      {{"TERM", ""},
       {"KILL", ""},
       {"KILL", "--set child.tick=1h --set 'child.options.command=[python3, child.py, on_ticks]'"}}));
  folder.write("saved.yaml", R"yaml(
spouts: [{id: make, type: generator, options: {phases: [{rate: 200, for: 500ms}]}}]
bolts:
  - {id: seq, type: map, options: {set: {seq: seq}, keep: []}}
  - {id: child, type: shell, options: {command: [python3, child.py, later, 0.01], fields: [seq]}}
  - {id: print, type: printer, options: {path: out.tsv}}
streams: [{from: make, to: seq}, {from: seq, to: child}, {from: child, to: print}]
)yaml");
  expect_status(0, fmt::format(R"(
run=(storm-run saved.yaml --state state --checkpoint-interval 50ms {})
"${{run[@]}}" &
until [[ -s out.tsv && $(wc -l <out.tsv) -gt 20 ]] || ! kill -0 $!; do sleep 0.01; done
kill -{} $!
wait
"${{run[@]}}"
)",
                               child, signal));
  CHECK(folder.read("out.tsv") == expect_status(0, "seq 0 99").out);
}

TEST_CASE("the lines of a pipe are untyped, so that they count as the numbers that they spell") {
  const Plan plan = plan_of(R"yaml(
spouts: [{id: read, type: line-reader}]
bolts: [{id: child, type: pipe, options: {command: [cat]}}]
streams: [{from: read, to: child}]
)yaml",
                            builtins());
  CHECK(plan.components.at(1).streams().at(0).schema.fields.at(0).type == FieldType::Untyped);
}

TEST_CASE("a child is given about a quarter of a second of work") {
  using namespace std::chrono_literals;
  TupleAllowance ahead;
  uint64_t passed = 0;
  Duration worked{};
  const auto limit_at = [&](Duration each) {
    for (int tuple = 0; tuple < 2000; ++tuple) ahead.measure(++passed, worked += each);
    return ahead.limit();
  };
  CHECK(ahead.limit() == TupleAllowance::kLeast);
  CHECK(limit_at(10ms) == 25);
  CHECK(limit_at(20us) == TupleAllowance::kMost);
  CHECK(limit_at(3s) == TupleAllowance::kLeast);
}

TEST_CASE("a child's messages are read alike however its output is cut") {
  const std::string output =
      "{\"pid\": 7}\nend\n\n{\"command\":\n \"emit\", \"tuple\": [\"end\"], \"anchors\": [\"3\", 4, "
      "\"-1\"]}\r\nend\r\n"
      "{\"command\": \"sync\"}\nend\n";
  for (size_t step = 1; step <= output.size(); ++step) {
    multilang::Reader reader;
    std::vector<multilang::Message> messages;
    for (size_t at = 0; at < output.size(); at += step) {
      reader.text() += output.substr(at, step);
      while (auto message = reader.next()) messages.push_back(std::move(*message));
    }
    REQUIRE(messages.size() == 3);
    CHECK(messages[0].kind == multilang::Message::Kind::Pid);
    CHECK(messages[1].tuple.at(0).as_text() == "end");
    CHECK(messages[1].anchors == std::vector<uint64_t>{3, 4});
    CHECK(messages[2].kind == multilang::Message::Kind::Sync);
    CHECK(reader.rest().empty());
  }
}

TEST_CASE("a message that nests too deep is refused") {
  multilang::Reader reader;
  reader.text() =
      R"({"command": "emit", "tuple": )" + std::string(100'000, '[') + std::string(100'000, ']') + "}\nend\n";
  CHECK_THROWS_AS(reader.next(), multilang::Fault);
}

}  // namespace
}  // namespace storm::test
