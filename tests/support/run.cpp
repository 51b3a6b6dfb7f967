#include "tests/support/run.h"

#include <algorithm>
#include <sstream>

#include "cli/testing/memory_file.h"
#include "engine/plan/inputs.h"
#include "engine/plan/planner.h"
#include "engine/runtime/local_run.h"
#include "engine/topology/loader.h"
#include "engine/topology/yaml.h"

namespace storm::test {

const Registry& builtins() {
  static const Registry kRegistry = builtin_registry();
  return kRegistry;
}

Plan plan_of(const std::string& yaml, const Registry& registry) {
  Diagnostics diagnostics;
  const auto document =
      parse_yaml(std::make_shared<SourceText>(SourceText{"topology.yaml", yaml}), diagnostics);
  const auto topology = document ? read_topology(*document, diagnostics) : std::nullopt;
  std::optional<Plan> plan = topology ? make_plan(*topology, registry, diagnostics) : std::nullopt;
  if (!plan) throw std::runtime_error(diagnostics.render());
  return std::move(*plan);
}

Ran run(const std::string& yaml, const RunHow& how, const Registry& registry) {
  const Plan plan = plan_of(yaml, registry);
  RunSettings settings = how.settings;
  settings.inputs = assign_inputs(plan, how.inputs, {});
  const MemoryFile out;
  Ran ran;
  ran.stats = run_locally(plan, settings,
                          {.threads = how.threads, .stdout_fd = out.fd(), .log = [&](const LogEntry& entry) {
                             ran.log += entry.text() + "\n";
                           }});
  ran.out = out.content();
  return ran;
}

std::vector<std::string> Ran::lines() const {
  std::vector<std::string> lines;
  std::istringstream stream(out);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> Ran::sorted_lines() const {
  std::vector<std::string> sorted = lines();
  std::ranges::sort(sorted);
  return sorted;
}

const ComponentStats& Ran::of(const std::string& id) const {
  const auto found = std::ranges::find(stats.components, id, &ComponentStats::id);
  if (found == stats.components.end()) throw std::runtime_error("there is no component " + id);
  return *found;
}

}  // namespace storm::test
