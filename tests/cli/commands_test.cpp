#include "tests/support/shell.h"

namespace storm::test {
namespace {

/// A folder with a word count in count.yaml and an endless stream of rows in endless.yaml.
struct Commands {
  Commands() {
    folder.write("count.yaml", R"(
spouts: [{id: read, type: line-reader}]
bolts:
  - {id: split, type: normalizer}
  - {id: count, type: counter, parallelism: 2}
  - {id: print, type: printer, options: {sort: [-count, word]}}
streams: [{from: read, to: split}, {from: split, to: count}, {from: count, to: print}]
)");
    folder.write("endless.yaml", R"(
spouts: [{id: load, type: generator, options: {count: 1000000000000}}]
bolts: [{id: print, type: printer}]
streams: [{from: load, to: print}]
)");
  }

  CapturedRun expect_status(int status, const std::string& script) const {
    CapturedRun result = shell(folder, script);
    CAPTURE(script, result.out, result.err);
    CHECK(result.status.value_or(-1) == status);
    return result;
  }

  TempFolder folder;
};

TEST_CASE_METHOD(Commands, "a signal stops the spouts, and the rest drains and prints") {
  const auto [signal, status] = GENERATE(table<std::string, int>({{"INT", 130}, {"TERM", 143}}));
  folder.write("echo.yaml", R"(
spouts: [{id: read, type: line-reader}]
bolts: [{id: echo, type: printer}, {id: count, type: counter}, {id: print, type: printer}]
streams: [{from: read, to: echo}, {from: read, to: count}, {from: count, to: print}]
)");
  // The echo shows that the line has been read. Stdin stays open throughout.
  const CapturedRun result = expect_status(status, "signal=" + signal + R"(
mkfifo in out
storm-run echo.yaml <in >out &
exec 3>in 4<out
echo word >&3
read -r <&4
kill -$signal $!
cat <&4
wait $!)");
  CHECK(result.out == "word\t1\n");
}

TEST_CASE_METHOD(Commands, "a second signal ends a run that cannot drain") {
  // Nobody reads the last rows, which are more than a pipe holds.
  const CapturedRun result = shell(folder, R"(
seq 200000 >numbers
mkfifo out
storm-run count.yaml numbers >out &
exec 4<out
read -r <&4
kill -INT $!
kill -TERM $!
wait $!)");
  CHECK((result.status == 130 || result.status == 143));
}

TEST_CASE_METHOD(Commands, "a closed stdout ends the run quietly") {
  const CapturedRun result = expect_status(0, "set -o pipefail; storm-run endless.yaml | head -n 2 | wc -l");
  CHECK(result.out == "2\n");
  CHECK(result.err.empty());
}

TEST_CASE_METHOD(Commands, "a full disk fails the run and is named") {
  check_holds(expect_status(1, "storm-run endless.yaml >/dev/full").err, "stdout: No space left");
  check_holds(expect_status(1, "echo a | storm-run count.yaml >/dev/full").err, "stdout: No space left");
  check_holds(expect_status(1, "storm-run endless.yaml --set print.options.path=/dev/full").err,
              "/dev/full: No space left");
  check_holds(expect_status(1, "storm-run count.yaml --stats-json /dev/full").err, "/dev/full");
}

TEST_CASE_METHOD(Commands, "stats go to stderr, or to a file as JSON") {
  const CapturedRun result =
      expect_status(0, "echo a b a | storm-run count.yaml --stats --stats-json s.json");
  CHECK(result.out == "a\t2\nb\t1\n");
  for (const char* column : {"executors", "executed", "capacity", "blocked", "skew"}) {
    check_holds(result.err, column);
  }
  check_holds(folder.read("s.json"), "\"execute_latency_ms\"");
}

TEST_CASE_METHOD(Commands, "no output replaces another, the topology or what stdout holds") {
  folder.write("text", "a\n");
  const std::string run = "storm-run count.yaml text ";
  check_holds(expect_status(1, run + "--set print.options.path=out --stats-json out").err, "goes there too");
  CHECK(!std::filesystem::exists(folder.path("out")));
  check_holds(expect_status(1, run + "--set print.options.path=count.yaml").err, "also an input");
  expect_status(
      0, "echo old >log; " + run + "--set print.options.path=/dev/stdout --stats-json /dev/stdout >>log");
  CHECK(folder.read("log").starts_with("old\na\t1\n{"));
}

TEST_CASE_METHOD(Commands, "a wrong place for the stats is refused before the run") {
  folder.write("text", "a\n");
  for (const std::string arguments :
       {"text text", "text <text", "./count.yaml text", "text --input 'read=te*'"}) {
    check_holds(expect_status(1, "storm-run count.yaml --stats-json " + arguments).err, "also an input");
  }
  CHECK(folder.read("text") == "a\n");
  CHECK(expect_status(1, "storm-run count.yaml text --stats-json .").out.empty());
  CHECK(expect_status(1, "storm-run count.yaml text --stats-json missing/stats.json").out.empty());
}

TEST_CASE_METHOD(Commands, "check fails on a warning only if it is strict") {
  CHECK(expect_status(0, "storm-run check --strict count.yaml").out.empty());
  const std::string warned = "storm-run check count.yaml --set count.numTasks=1";
  check_holds(expect_status(0, warned).err, "capped at numTasks");
  expect_status(2, warned + " --strict");
}

TEST_CASE_METHOD(Commands, "bad usage exits with 2 and a way out") {
  check_holds(expect_status(2, "storm-run").err, "Usage");
  check_holds(expect_status(2, "storm-run chek count.yaml").err, "did you mean \"check\"?");
  check_holds(expect_status(2, "storm-run missing.yaml").err, "cannot read missing.yaml");
  check_holds(expect_status(2, "storm-run operators countr").err, "did you mean \"counter\"?");
  check_holds(expect_status(2, "storm-run count.yaml --state ''").err, "--state is given an empty value");
  check_holds(expect_status(2, "storm-run count.yaml --duration 99999d").err, "up to 36500d");
}

TEST_CASE_METHOD(Commands, "an interval is at least a millisecond") {
  const std::string arguments = GENERATE("run --stats-interval", "run --checkpoint-interval",
                                         "submit --jar t.jar --checkpoint-interval");
  check_holds(expect_status(2, "storm-run " + arguments + " 999us count.yaml").err,
              "interval must be at least 1ms");
}

TEST_CASE_METHOD(Commands, "a mistake in an option is logged in the format that is asked for") {
  check_holds(expect_status(2, "storm-run count.yaml --threads 0 --log-format json").err,
              R"("level":"error")");
}

TEST_CASE_METHOD(Commands, "advise --from-storm refuses the options of a run") {
  const std::string option = GENERATE("--report", "--stats-json", "--state", "--set");
  check_holds(expect_status(2, "storm-run advise --from-storm ui.json " + option + " x").err,
              "does not go with " + option);
}

TEST_CASE_METHOD(Commands, "the man page has the topology's keys and the environment") {
  const std::string page = expect_status(0, "storm-run generate man").out;
  for (const char* word : {"numTasks", "streamId", "configMethods", "topology.debug", "override", "TMPDIR",
                           "JAVA_HOME", "STORM_CONF_DIR", "SIGHUP"})
    check_holds(page, word);
}

TEST_CASE_METHOD(Commands, "bash completes the first argument of cluster and of state") {
  const std::string script = R"(
source <(storm-run generate bash)
compopt() { echo "$@"; }
offer() { COMP_WORDS=(storm-run "$@") COMP_CWORD=$# COMPREPLY=(); _storm_run storm-run "${@: -1}"; }
offer cluster st; echo "${COMPREPLY[*]}"
offer cluster kill st; echo "${COMPREPLY[*]}"
offer state co)";
  CHECK(expect_status(0, script).out == "status\n\n-o default\n");
}

TEST_CASE_METHOD(Commands, "a topology file past a limit or in another encoding is refused") {
  folder.write("big.yaml", std::string(8 * kMiB + 1, '#'));
  check_holds(expect_status(2, "storm-run check big.yaml").err, "larger than the limit of 8");
  folder.write("latin.yaml", "name: caf\xE9\n");
  check_holds(expect_status(2, "storm-run check latin.yaml").err, "latin.yaml:1:10: this is not UTF-8");
}

TEST_CASE_METHOD(Commands, "graph draws components and groupings") {
  const std::string dot = expect_status(0, "storm-run graph count.yaml").out;
  check_holds(dot, R"(n2 [label="count\ncounter ×2", shape=box];)");
  check_holds(dot, R"(n0 -> n1 [label="shuffle"];)");
  const std::string mermaid = expect_status(0, "storm-run graph count.yaml --format mermaid").out;
  CHECK(mermaid.starts_with("flowchart LR\n"));
  check_holds(mermaid, "count<br>counter ×2");
}

TEST_CASE_METHOD(Commands, "graph keeps an id as text") {
  folder.write("odd.yaml", R"(spouts: [{id: '"<b>', type: line-reader}])");
  check_holds(expect_status(0, "storm-run graph odd.yaml").out, "&#34;<b>");
  check_holds(expect_status(0, "storm-run graph odd.yaml --format mermaid").out, "#34;#60;b#62;");
}

TEST_CASE_METHOD(Commands, "every operator is listed, and its example runs without a warning") {
  const std::string listing = expect_status(0, "storm-run operators").out;
  for (const OperatorSpec& spec : builtins().operators()) {
    CAPTURE(spec.name);
    check_holds(listing, spec.summary);
    check_holds(expect_status(0, "storm-run operators " + spec.name).out, spec.example);
    folder.write("example.yaml", spec.example);
    expect_status(0, "storm-run check --strict example.yaml");
    if (spec.name.starts_with("kafka-")) continue;  // tests/cluster runs these, against a broker.
    const CapturedRun result = shell(folder, "storm-run example.yaml");
    CAPTURE(result.err);
    // Stdin is empty here, which a reader that needs a header row rightly refuses.
    CHECK((result.status == 0 || result.err.starts_with("storm-run: stdin: it has no header row")));
  }
}

TEST_CASE_METHOD(Commands, "test --vary says what it does not vary") {
  folder.write("vary.test.yaml", R"(topology: |
  spouts: [{id: read, type: line-reader}]
  bolts: [{id: count, type: counter}]
  streams: [{from: read, to: count, grouping: shuffle}]
cases:
  - {name: one task}
  - {name: warned of, args: [--set, count.parallelism=2]}
  - {name: by task, args: [--set, count.type=window-size, --set, count.options.length=2]}
  - {name: invalid, args: [--set, count.type=none], status: 2}
)");
  const std::string out = expect_status(0, "storm-run test vary.test.yaml --vary").out;
  for (const char* part : {R"(the parallelism of "count", since check objects)", "any parallelism, since",
                           R"(the parallelism of "count", since the results)", "anything, since"}) {
    check_holds(out, std::string("note: did not vary ") + part);
  }
}

TEST_CASE_METHOD(Commands, "test shows why each case fails, also as JUnit XML") {
  folder.write("count.test.yaml", R"(topology: count.yaml
cases:
  - {name: right, stdin: a b a, expect: "b\t1\na\t2\n", ordered: false}
  - {name: <rows>, stdin: a b a, expect: "a\t2\nb\t9\n"}
  - {name: status, status: 1}
  - {name: message, stderr: oops}
  - {name: figure, stdin: a b a, stats: {count.executed: {max: 2}}}
)");
  const std::string out = expect_status(1, "storm-run test . --junit results.xml").out;
  for (const char* part : {"count.test.yaml:4: <rows>", "stdout differs", "the exit status is 0, not 1",
                           "stderr lacks \"oops\"", "count.executed is 3, above 2", "1 passed, 4 failed"}) {
    check_holds(out, part);
  }
  check_holds(out, "- b\\t9");
  check_holds(out, "+ b\\t1");
  const std::string xml = folder.read("results.xml");
  for (const char* part : {"tests=\"5\"", "failures=\"4\"", "&#60;rows&#62;"}) check_holds(xml, part);
}

TEST_CASE_METHOD(Commands, "test refuses a file with a mistake") {
  folder.write("count.test.yaml", "topology: count.yaml\ncases: [{name: a, expct: b}]\n");
  check_holds(expect_status(2, "storm-run test .").err, "did you mean \"expect\"?");
}

TEST_CASE_METHOD(Commands, "--vary finds a result that depends on parallelism") {
  // The sender picks tasks by word while the key is the line, which check cannot know.
  folder.write("rows.test.yaml", R"(cases:
  - name: counts lines by way of their words
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: split, type: normalizer, options: {direct: true, keep: line}}
        - {id: count, type: counter, options: {by: line}}
      streams: [{from: read, to: split}, {from: split, to: count, grouping: direct}]
    stdin: a b
    expect: "a b\t2\n"
)");
  expect_status(0, "storm-run test rows.test.yaml");
  check_holds(expect_status(1, "storm-run test --vary rows.test.yaml").out, "it fails when varied with");
}

}  // namespace
}  // namespace storm::test
