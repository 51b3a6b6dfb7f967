#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "cli/commands/commands.h"
#include "cli/invocation/invocation.h"
#include "cli/invocation/load.h"
#include "cli/options.h"
#include "cli/views/console.h"
#include "cli/views/stats_table.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/cluster/task_process.h"

namespace storm {
namespace {

constexpr const char* kAbout =
    "Runs a YAML topology with Apache Storm's semantics. The command run may be left out:\n"
    "  storm-run topologies/word-count.yaml < book.txt\n"
    "The manual is in share/storm-run/docs under the prefix of the installation; begin with recipes.md.\n";

/// Puts `run` before arguments that name no command.
void imply_run(std::vector<std::string>& arguments, const CLI::App& app) {
  const std::string& first = arguments.front();
  if (first == "-h" || first == "--help" || first == "--version") return;
  std::vector<std::string> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == first) return;
    if (!command->get_group().empty()) commands.push_back(command->get_name());
  }
  if (first.find_first_of("./-") == std::string::npos && !CLI::ExistingPath(first).empty()) {
    throw UsageError("there is no command or file " + quote(first) + "; " + suggest(first, commands));
  }
  arguments.insert(arguments.begin(), "run");
}

/// False if the arguments only ask for help or the version, which it has printed.
bool parse_command(std::vector<std::string> arguments, CLI::App& app) {
  imply_run(arguments, app);
  const std::string command = arguments.front();
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    app.parse(arguments);
    return true;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
  } catch (const CLI::CallForVersion& call) {
    print(std::string(call.what()) + "\n");
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see storm-run " + command + " --help");
  }
  return false;
}

/// Declares each command, with what its options fill in and what is then done.
class CommandLine {
 public:
  CommandLine(CLI::App& app, const Registry& registry) : app_(app), registry_(registry) {}

  void add_running_commands() {
    CLI::App& run = add("run", "Run a topology until its input ends", [&] {
      run_.topology.auto_parallelism = run_.threads.value_or(usable_cores());
      return run_command(run_, registry_);
    });
    add_run_options(run, run_);

    CLI::App& simulate = add("simulate", "Run it on a virtual clock, with a core for each executor", [&] {
      run_.simulate = true;
      return run_command(run_, registry_);
    });
    add_simulate_options(simulate, run_);

    CLI::App& advise = add("advise", "Run it once, then say what limits it and the fix", [&] {
      if (!advise_.from_storm.empty()) {
        refuse_run_options(parsed_command());
        return advise_from_storm_command(advise_);
      }
      if (run_.topology.path.empty()) throw UsageError("TOPOLOGY is required");
      if (!run_.simulate) run_.topology.auto_parallelism = run_.threads.value_or(usable_cores());
      return advise_command(run_, advise_, registry_);
    });
    add_advise_options(advise, run_, advise_);
  }

  void add_cluster_commands() {
    CLI::App& submit = add("submit", "Run it on an Apache Storm cluster", [&] {
      run_.stats = true;
      return submit_command(run_, submit_, registry_);
    });
    add_submit_options(submit, run_, submit_);

    CLI::App& cluster = add("cluster", "List, watch or stop what has been submitted",
                            [&] { return cluster_command(cluster_); });
    add_cluster_options(cluster, cluster_);

    CLI::App& task = add("storm-task", "What a Storm worker starts",
                         [&] { return cluster::run_task_process(resources_, registry_, stats_table); });
    task.group("")->add_option("RESOURCES", resources_)->required();
  }

  void add_other_commands() {
    CLI::App& check = add("check", "Report all mistakes in a topology",
                          [&] { return check_command(run_.topology, strict_, registry_); });
    add_check_options(check, run_.topology, strict_);

    CLI::App& init = add("init", "Print a topology that reads a file as it is",
                         [&] { return init_command(init_, registry_); });
    add_init_options(init, init_);

    CLI::App& state =
        add("state", "Show what the last checkpoint holds", [&] { return state_command(state_, registry_); });
    add_state_options(state, state_);

    CLI::App& graph = add("graph", "Draw a topology",
                          [&] { return graph_command(run_.topology, graph_format_, registry_); });
    add_graph_options(graph, run_.topology, graph_format_);

    CLI::App& operators = add("operators", "List the operators, or show one's options",
                              [&] { return operators_command(type_, registry_); });
    add_operators_options(operators, type_);

    CLI::App& test = add("test", "Run *.test.yaml files", [&] { return test_command(test_, registry_); });
    add_test_options(test, test_);

    CLI::App& generate = add("generate", "Print a file for an editor, a shell or the manual",
                             [&] { return generate_command(generated_, app_, registry_); });
    add_generate_options(generate, generated_);
  }

  int run_parsed_command() {
    refuse_data_as_topology(run_.topology.path, run_.files);
    return actions_.at(&parsed_command())();
  }

 private:
  const CLI::App& parsed_command() const { return *app_.get_subcommands().front(); }

  CLI::App& add(const std::string& name, const std::string& summary, std::function<int()> action) {
    CLI::App* command = app_.add_subcommand(name, summary);
    actions_[command] = std::move(action);
    return *command;
  }

  CLI::App& app_;
  const Registry& registry_;
  std::map<const CLI::App*, std::function<int()>> actions_;
  RunArguments run_;
  AdviseArguments advise_;
  SubmitArguments submit_;
  ClusterArguments cluster_;
  InitArguments init_;
  StateArguments state_;
  TestArguments test_;
  std::string resources_;
  bool strict_ = false;
  GraphFormat graph_format_ = GraphFormat::Dot;
  std::optional<std::string> type_;
  std::string generated_;
};

}  // namespace

int dispatch(std::vector<std::string> arguments, const Registry& registry) {
  CLI::App app(kAbout, "storm-run");
  app.require_subcommand(1);
  app.set_version_flag("--version", "storm-run " STORM_VERSION, "Print the version and exit");
  CommandLine line(app, registry);
  line.add_running_commands();
  line.add_cluster_commands();
  line.add_other_commands();
  if (arguments.empty()) {
    print_error(app.help());
    return kExitBadUsage;
  }
  return parse_command(std::move(arguments), app) ? line.run_parsed_command() : kExitDone;
}

}  // namespace storm
