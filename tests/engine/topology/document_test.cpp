#include "engine/topology/document.h"

#include <fmt/core.h>

#include "cli/testing/variations.h"
#include "engine/base/text.h"
#include "engine/plan/java_classes.h"
#include "engine/topology/loader.h"
#include "engine/topology/substitution.h"
#include "tests/support/shell.h"

namespace storm::test {
namespace {

Properties properties_in(const std::string& text, Diagnostics& diagnostics) {
  Properties properties;
  parse_properties(std::make_shared<SourceText>(SourceText{"p", text}), properties, diagnostics);
  return properties;
}

TEST_CASE("properties have Java's syntax") {
  const auto [text, expected] = GENERATE(table<std::string, Properties>({
      {"a=1\nb : 2\r\n  c 3\rd", {{"a", "1"}, {"b", "2"}, {"c", "3"}, {"d", ""}}},
      {"# a=1\\\nb=2\n! c=3\n\n", {{"b", "2"}}},
      {"a=1\na==2 # kept ", {{"a", "=2 # kept "}}},
      {"a\\ b\\=c=\\ x\\t\\q\\\\", {{"a b=c", " x\tq\\"}}},
      {"a=one, \\\r\n    two\\\\\nb=\\\n\nc=\\", {{"a", "one, two\\"}, {"b", ""}, {"c", ""}}},
      {R"(é=\u00e9\uD83D\uDE00)", {{"é", "é😀"}}},
  }));
  Diagnostics diagnostics;
  CHECK(properties_in(text, diagnostics) == expected);
  CHECK(diagnostics.render().empty());
}

TEST_CASE("a faulty properties file is refused at the fault") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a=1\nb=C:\\users", "p:2:5: \\u must be followed by four hex digits"},
      {"a=\\uD83Dx", "p:1:3: this escape is only half"},
      {"a=caf\xE9", "p:1:6: this is not UTF-8"},
  }));
  Diagnostics diagnostics;
  properties_in(text, diagnostics);
  check_holds(diagnostics.render(), message);
}

TEST_CASE("any value stays the text of its scalar") {
  const std::vector<std::string> pieces = {"${v}", "$${", "\n", ": ", "- ", "[", "}",
                                           "#",    "\"",  "'",  "*a", "&a", "é", ","};
  Dice dice(5);
  for (int round = 0; round < 200; ++round) {
    std::string value;
    for (size_t i = dice.below(6); i > 0; --i) value += dice.pick(pieces);
    Diagnostics diagnostics;
    const Node list =
        Substitution({{"v", value}}, diagnostics).parse({"t", "[${v}., '${v}', end]"}).value_or(Node());
    REQUIRE(list.items.size() == 3);
    CHECK(list.items[0].text == value + ".");
    CHECK(list.items[1].text == value);
  }
}

TEST_CASE("a placeholder without a value is one mistake") {
  const TempFolder folder;
  for (const char* text :
       {"spouts: [{id: a, type: line-reader, parallelism: ${n}}]", "includes: [${file}]"}) {
    Diagnostics diagnostics;
    CHECK_FALSE(load_topology({.path = folder.write("t.yaml", text)}, diagnostics));
    CHECK(diagnostics.all().size() == 1);
  }
}

TEST_CASE("the values of placeholders have a limit") {
  std::string text;
  for (int i = 0; i < 65; ++i) text += "${v}";
  Diagnostics diagnostics;
  CHECK_FALSE(Substitution({{"v", std::string(kMiB, 'x')}}, diagnostics).parse({"t", text}));
  check_holds(diagnostics.render(), "the limit of 64MiB");
}

/// What is said of a chain of files, each of which includes the next this many times.
std::string report_on_chain(int length, int times) {
  const TempFolder folder;
  for (int i = 0; i < length; ++i) {
    std::string text = "includes:\n";
    for (int each = 0; each < times; ++each) text += fmt::format("  - {}.yaml\n", i + 1);
    folder.write(fmt::format("{}.yaml", i), text);
  }
  folder.write(fmt::format("{}.yaml", length), "name: last");
  Diagnostics diagnostics;
  const std::optional<Node> document = load_document({.path = folder.path("0.yaml")}, diagnostics);
  return document ? document->find("name")->text : diagnostics.render();
}

TEST_CASE("includes have limits of depth and number") {
  CHECK(report_on_chain(16, 1) == "last");
  check_holds(report_on_chain(17, 1), "deeper than the limit of 16");
  check_holds(report_on_chain(16, 8), "more includes than the limit of 256");
}

std::string as_flow(const Node& node) {
  std::vector<std::string> items;
  items.reserve(node.items.size());
  for (const Node& item : node.items)
    items.push_back((node.is_map() ? node.keys[items.size()].text + ": " : "") + as_flow(item));
  if (node.is_scalar()) return node.text;
  return node.is_map() ? "{" + join(items) + "}" : "[" + join(items) + "]";
}

TEST_CASE("the shell wrappers' arguments and methods become options") {
  const TempFolder folder;
  const std::string path = folder.write("t.yaml", R"(
spouts:
  - {id: in, className: org.apache.storm.flux.wrappers.spouts.FluxShellSpout, constructorArgs: [[node, a.js], [line]]}
bolts:
  - id: split
    className: org.apache.storm.flux.wrappers.bolts.FluxShellBolt
    constructorArgs: [[python3, b.py]]
    properties: [{name: env, value: {LANG: C}}]
    configMethods:
      - {name: setDefaultStream, args: [[word]]}
      - {name: setNamedStream, args: [long, [word, size]]}
      - {name: addComponentConfig, args: [topology.tick.tuple.freq.secs, 2]}
      - {name: addComponentConfig, args: [stop, [a, the]]}
)");
  Diagnostics diagnostics;
  const Topology topology = with_operators_for_classes(
      load_topology({.path = path}, diagnostics).value_or(Topology()), builtins(), diagnostics);
  CHECK(diagnostics.render().empty());
  const ComponentDef& spout = topology.components.at(0);
  const ComponentDef& bolt = topology.components.at(1);
  CHECK(spout.type.text == "shell-spout");
  CHECK(as_flow(spout.options) == "{command: [node, a.js], fields: [line]}");
  CHECK(bolt.type.text == "shell");
  CHECK(as_flow(bolt.options) ==
        "{command: [python3, b.py], env: {LANG: C}, fields: [word], streams: {long: [word, size]}, "
        "config: {topology.tick.tuple.freq.secs: 2, stop: [a, the]}}");
  CHECK(bolt.tick.value_or(Duration()) == std::chrono::seconds(2));
}

TEST_CASE("graph draws a topology whose classes are refused") {
  const TempFolder folder;
  folder.write("p", "class=com.example.Feed");
  folder.write("t.yaml", R"(
spouts: [{id: in, className: ${class}, parallelism: ${ENV-TASKS}}]
bolts: [{id: out, type: printer}]
streams: [{from: in, to: out, grouping: {type: FIELDS, args: [user]}}, {from: in, to: nowhere}]
)");
  const CapturedRun result = shell(folder, "TASKS=2 storm-run graph t.yaml --format mermaid --filter p");
  CHECK(result.status == 2);
  CHECK(result.out == R"x(flowchart LR
  n0(["in<br>Feed ×2"])
  n1["out<br>printer"]
  n0 -->|"fields(user)"| n1
)x");
  check_holds(result.err, "com.example.Feed cannot run here");
}

TEST_CASE("a case is varied with its properties, which are found from its folder") {
  const TempFolder folder;
  folder.write("p", "rows=4");
  folder.write("t.yaml", R"(
spouts: [{id: load, type: generator, options: {count: ${rows}}}]
bolts: [{id: count, type: counter}]
streams: [{from: load, to: count}]
)");
  CHECK(variations_of("t.yaml", folder.path(), {}, builtins()).settings.empty());
  CHECK_FALSE(variations_of("t.yaml", folder.path(), {"--filter", "p"}, builtins()).settings.empty());
  CHECK_FALSE(variations_of("t.yaml", folder.path(), {"--properties=p"}, builtins()).settings.empty());
}

}  // namespace
}  // namespace storm::test
