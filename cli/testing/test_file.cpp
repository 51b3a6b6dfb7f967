#include "cli/testing/test_file.h"

#include <filesystem>
#include <utility>

#include "engine/config/node_reader.h"
#include "engine/topology/yaml.h"

namespace storm {
namespace {

constexpr int64_t kLastStatus = 255;

std::vector<StatBound> read_bounds(const Node& stats, const NodeReader& read) {
  std::vector<StatBound> bounds;
  if (!read.map(stats, "\"stats\"")) return bounds;
  for (size_t i = 0; i < stats.keys.size(); ++i) {
    const Node& limits = stats.items[i];
    StatBound& bound = bounds.emplace_back(StatBound{stats.keys[i].text});
    if (limits.is_scalar()) {
      bound.min = bound.max = read.number(limits, "a figure");
    } else if (read.map(limits, "a bound", {"min", "max"})) {
      if (const Node* min = limits.find("min")) bound.min = read.number(*min, "\"min\"");
      if (const Node* max = limits.find("max")) bound.max = read.number(*max, "\"max\"");
    }
  }
  return bounds;
}

void read_topology(const Node& node, const NodeReader& read, TestCase& test) {
  test.topology = read.text(node, "\"topology\"").value_or("");
  if (test.topology.find('\n') != std::string::npos)
    test.inline_topology = std::exchange(test.topology, "topology.yaml");
}

TestCase read_case(const Node& entry, const Node& file, const NodeReader& read) {
  TestCase test{.place = entry.place};
  if (!read.map(entry, "a case",
                {"name", "topology", "classpath", "args", "stdin", "expect", "stderr", "ordered", "status",
                 "simulate", "stats"})) {
    return test;
  }
  const std::vector<std::string> none;
  const Node* topology = file.find("topology");
  if (topology == nullptr || entry.find("topology") != nullptr)
    topology = read.required(entry, "a case", "topology");
  if (topology != nullptr) read_topology(*topology, read, test);
  if (const Node* node = read.required(entry, "a case", "name"))
    test.name = read.text(*node, "\"name\"").value_or("");
  if (const Node* node = entry.find("args")) test.args = read.texts(*node, "\"args\"").value_or(none);
  if (const Node* node = (entry.find("classpath") != nullptr ? entry : file).find("classpath")) {
    for (const std::string& jars : read.texts(*node, "\"classpath\"").value_or(none))
      test.args.push_back("--classpath=" + jars);
  }
  if (const Node* node = entry.find("stdin")) test.stdin_text = read.text(*node, "\"stdin\"").value_or("");
  if (const Node* node = entry.find("expect")) test.expect = read.text(*node, "\"expect\"");
  if (const Node* node = entry.find("stderr"))
    test.stderr_parts = read.texts(*node, "\"stderr\"").value_or(none);
  if (const Node* node = entry.find("ordered")) test.ordered = read.flag(*node, "\"ordered\"").value_or(true);
  if (const Node* node = entry.find("simulate"))
    test.simulate = read.flag(*node, "\"simulate\"").value_or(false);
  if (const Node* node = entry.find("stats")) test.stats = read_bounds(*node, read);
  if (const Node* node = entry.find("status")) {
    test.status = static_cast<int>(read.integer(*node, "\"status\"", 0, kLastStatus).value_or(0));
  }
  return test;
}

}  // namespace

TestFile load_test_file(const std::string& path, Diagnostics& diagnostics) {
  TestFile file{path, std::filesystem::absolute(path).parent_path()};
  const NodeReader read(diagnostics);
  const std::optional<Node> document = load_yaml(path, diagnostics);
  if (!document || !read.map(*document, "a test file", {"topology", "classpath", "cases"})) return file;
  const Node* cases = read.required(*document, "a test file", "cases");
  if (cases == nullptr) return file;
  if (cases->is_list() && cases->items.empty())
    diagnostics.error(cases->place, "a test file needs at least one case");
  for (const Node& entry : read.list(*cases, "\"cases\"")) {
    file.cases.push_back(read_case(entry, *document, read));
  }
  return file;
}

}  // namespace storm
