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

struct RunArguments {
  DocumentSource topology;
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
int check_command(const DocumentSource& topology, bool strict, const Registry& registry);
int graph_command(const DocumentSource& topology, GraphFormat format, const Registry& registry);
int operators_command(const std::optional<std::string>& type, const Registry& registry);
int test_command(const TestArguments& arguments, const Registry& registry);

}  // namespace storm
