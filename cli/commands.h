#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.h"
#include "engine/topology/document.h"

// Each command gives the exit status, or throws a RunError or a UsageError.

namespace storm {

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitBadUsage = 2;

using TopologyArguments = DocumentSource;

/// Loads and checks a topology, with all that there is to say of it on stderr. Nothing if it has errors
/// or, when `strict`, warnings.
std::optional<Plan> load_plan(const TopologyArguments& topology, const Registry& registry,
                              bool strict = false);

struct LoadedTopology {
  Topology topology;
  Plan plan;
};

/// The topology that the command line names, as written.
std::optional<Topology> read_named_topology(const TopologyArguments& arguments, Diagnostics& diagnostics);

class SavedState;

/// Loads and checks it, with all that there is to say of it on stderr. Nothing if it has errors.
std::optional<LoadedTopology> load_checked(const TopologyArguments& arguments, const Registry& registry,
                                           const SavedState* state = nullptr);

struct RunArguments {
  TopologyArguments topology;
  std::vector<std::string> files;
  std::vector<std::string> inputs;
  RunSettings settings;
  std::optional<size_t> threads;
  std::optional<Duration> duration;
  bool stats = false;
  std::optional<std::string> stats_json;
  std::optional<Duration> stats_interval;
  bool watch = false;
  std::optional<uint16_t> metrics_port;
  std::optional<std::string> report;
  std::optional<std::string> state;
  std::optional<Duration> checkpoint_interval;
  bool simulate = false;
  std::optional<Duration> hop;
};

struct TestArguments {
  std::vector<std::string> paths;
  std::optional<std::string> junit;
  bool vary = false;
};

enum class GraphFormat : uint8_t { Dot, Mermaid };

int run_command(const RunArguments& arguments, const Registry& registry);
int check_command(const TopologyArguments& topology, bool strict, const Registry& registry);
int graph_command(const TopologyArguments& topology, GraphFormat format, const Registry& registry);
int operators_command(const std::optional<std::string>& type, const Registry& registry);
int test_command(const TestArguments& arguments, const Registry& registry);

}  // namespace storm
