#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/invocation/arguments.h"
#include "engine/advice/advice.h"

// Each command gives the exit status, or throws a RunError or a UsageError.

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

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

struct InitArguments {
  std::string path;
  std::optional<std::string> encoding;
};

int init_command(const InitArguments& arguments, const Registry& registry);

struct StateArguments {
  DocumentSource topology;
  std::string folder;
  std::optional<std::string> id;
  std::optional<Format> format;
};

int state_command(const StateArguments& arguments, const Registry& registry);

struct AdviseArguments {
  Goal goal;
  bool json = false;
  std::optional<std::string> write;
  /// Files with replies of Storm's REST API.
  std::vector<std::string> from_storm;
};

int advise_from_storm_command(const AdviseArguments& arguments);

/// What an Adviser must know of a run that was made with these arguments.
RunConditions conditions_of(const RunArguments& arguments, const RunSettings& settings);

int advise_command(const RunArguments& run, const AdviseArguments& arguments, const Registry& registry);

struct SubmitArguments {
  /// HOST:PORT.
  std::optional<std::string> nimbus;
  std::optional<std::string> name;
  std::optional<std::string> jar;
  bool wait = false;
  bool replace = false;
  std::vector<std::string> shipped;
};

int submit_command(const RunArguments& run, const SubmitArguments& submit, const Registry& registry);

struct ClusterArguments {
  enum class Action : uint8_t { List, Status, Kill };

  Action action = Action::List;
  std::optional<std::string> name;
  std::optional<std::string> nimbus;
  std::optional<std::string> stats_json;
  bool forget = false;
};

int cluster_command(const ClusterArguments& arguments);

std::vector<std::string> generated_names();

/// Prints the file with one of those names, which describes the commands of `app` or the operators.
int generate_command(const std::string& name, const CLI::App& app, const Registry& registry);

}  // namespace storm
