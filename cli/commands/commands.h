#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/invocation/arguments.h"
#include "engine/plan/plan.h"
#include "engine/topology/document.h"

// Each command gives the exit status, or throws a RunError or a UsageError.

namespace storm {

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitBadUsage = 2;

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
