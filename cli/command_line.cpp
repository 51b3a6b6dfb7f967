#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "cli/commands/commands.h"
#include "cli/invocation/invocation.h"
#include "cli/invocation/load.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "cli/views/stats_table.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/cluster/task_process.h"

namespace storm {
namespace {

constexpr uint64_t kMostThreads = 1024;
constexpr const char* kAbout =
    "Runs a YAML topology with Apache Storm's semantics. The command run may be left out:\n"
    "  storm-run topologies/word-count.yaml < book.txt\n";

/// An option with one value, of which the last counts if it is given twice.
CLI::Option* add_option(CLI::App& command, const std::string& name, const std::string& value_name,
                        const std::string& help, const std::function<void(const std::string&)>& take) {
  return command.add_option_function<std::string>(name, take, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CLI::Option* add_choice(CLI::App& command, const std::string& name, const std::vector<std::string>& choices,
                        const std::string& help, const std::function<void(size_t)>& take) {
  return add_option(command, name, join(choices, "|"), help, [=](const std::string& text) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
      throw UsageError(name + " cannot be " + quote(text) + "; " + suggest(text, choices));
    take(static_cast<size_t>(found - choices.begin()));
  });
}

void add_number(CLI::App& command, const std::string& name, uint64_t least, uint64_t most,
                const std::string& help, const std::function<void(uint64_t)>& take) {
  add_option(command, name, "N", help, [=](const std::string& text) {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
      throw UsageError(name + " takes a whole number from " + std::to_string(least) + " to " +
                       std::to_string(most) + ", not " + quote(text));
    }
    take(number);
  });
}

void add_duration(CLI::App& command, const std::string& name, const std::string& help,
                  std::optional<Duration>& target) {
  add_option(command, name, "D", help, [name, &target](const std::string& text) {
    target = parse_duration(text);
    if (!target)
      throw UsageError(name + " takes a number and a unit, such as 200ms, 5s or 1m, up to " +
                       format_duration(kLongestDuration) + ", not " + quote(text));
  });
}

void add_text(CLI::App& command, const std::string& name, const std::string& value_name,
              const std::string& help, std::optional<std::string>& target) {
  add_option(command, name, value_name, help, [name, &target](const std::string& text) {
    if (text.empty()) throw UsageError(name + " is given an empty value");
    target = text;
  });
}

/// Each value is taken whole; CLI11's own lists would split one that is in brackets.
CLI::Option* add_repeated(CLI::App& command, const std::string& name, const std::string& value_name,
                          const std::string& help, std::vector<std::string>& target) {
  return command
      .add_option(
          name,
          [&target](const CLI::results_t& values) {
            target = values;
            return true;
          },
          help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_topology(CLI::App& command, DocumentSource& topology) {
  command.add_option("TOPOLOGY", topology.path, "The topology's YAML file")->required()->type_name("");
  add_repeated(command, "--set", "ID.KEY=YAML",
               "Change the topology, as in count.parallelism=4; also ID.options.NAME "
               "and config.KEY",
               topology.overrides);
  add_repeated(command, "--properties,--filter", "FILE", "The values of ${key}, as Java properties",
               topology.properties);
  add_repeated(command, "--classpath", "JAR[:JAR...]", "Where its Java classes are", topology.class_paths);
}

/// Those that mean the same on one machine and on a cluster.
void add_job_options(CLI::App& command, RunArguments& run) {
  RunSettings& settings = run.settings;
  add_topology(command, run.topology);
  command.add_option("FILE", run.files, "What the reader reads; - is stdin")->type_name("");
  add_repeated(command, "--input", "ID=PATH", "What the reader with this id reads", run.inputs);
  add_choice(command, "--format", format_names(), "The format of stdout",
             [&](size_t choice) { settings.format = static_cast<Format>(choice); });
  add_text(command, "--encoding", "NAME", "The encoding of the input, if not UTF-8", settings.encoding);
  add_choice(command, "--on-error", {"fail", "skip"}, "What to do at a bad record (fail)",
             [&](size_t choice) { settings.skip_bad_records = choice == 1; });
  add_number(command, "--seed", 0, UINT64_MAX, "The seed of generated keys (0)",
             [&](uint64_t number) { settings.seed = number; });
  add_duration(command, "--duration", "Stop the spouts after this long and let the rest drain", run.duration);
  command.add_flag("--stats", run.stats, "Print each component's counts and capacity on stderr");
  add_text(command, "--stats-json", "FILE", "Write them as JSON, by task and executor", run.stats_json);
}

void add_resets(CLI::App& command, RunArguments& run) {
  add_repeated(command, "--reset", "ID", "Drop the saved state of the component with this id", run.resets);
}

void add_run_options(CLI::App& command, RunArguments& run) {
  add_job_options(command, run);
  command.add_flag_callback("--test-case", [&] { run.topology.dry_run = DryRun::Services; })->group("");
  add_number(command, "--threads", 1, kMostThreads, "Threads that run the executors (one a core)",
             [&](uint64_t number) { run.threads = number; });
  add_duration(command, "--stats-interval", "The length of the timeline's intervals (1s)",
               run.stats_interval);
  command.add_flag("--watch", run.watch, "Show each component's rate and capacity on stderr as it runs");
  add_number(command, "--metrics-port", 1, UINT16_MAX, "Serve Prometheus metrics on this port of 127.0.0.1",
             [&](uint64_t number) { run.metrics_port = static_cast<uint16_t>(number); });
  add_option(command, "--listen", "HOST:PORT", "Serve /metrics, /healthz and /status at this address",
             [&](const std::string& text) { run.listen = ListenAddress::parse(text); });
  add_choice(command, "--log-format", {"text", "json"}, "The format of stderr (text)",
             [](size_t choice) { set_log_format(static_cast<LogFormat>(choice)); });
  add_repeated(command, "--tap", "ID[:STREAM]", "Show a stream's fields and some of its tuples on stderr",
               run.taps);
  add_text(command, "--report", "FILE.html", "Write a page with the topology and charts of the run",
           run.report);
  add_text(command, "--state", "DIR", "Keep checkpoints in this folder, and go on from the last", run.state);
  add_resets(command, run);
  add_duration(command, "--checkpoint-interval", "The time between checkpoints or Kafka commits (1s)",
               run.checkpoint_interval);
}

void add_hop(CLI::App& command, RunArguments& run) {
  add_duration(command, "--hop", "The simulated delay of a tuple that crosses workers (0s)", run.hop);
}

void add_advise_options(CLI::App& command, RunArguments& run, AdviseArguments& advise) {
  add_run_options(command, run);
  command.add_flag("--simulate", run.simulate, "Measure a simulation instead of a real run");
  add_hop(command, run);
  add_option(command, "--rate", "R", "The tuples a second to size for (the generators' peak)",
             [&](const std::string& text) { advise.goal.rate = parse_rate(text); });
  add_option(command, "--utilization", "U", "The capacity that no executor is to pass (0.7)",
             [&](const std::string& text) { advise.goal.utilization = parse_utilization(text); });
  command.add_flag("--json", advise.json, "Print the advice as JSON");
  add_text(command, "--write", "FILE", "Save the topology with every fix applied", advise.write);
  command
      .add_option("--from-storm", advise.from_storm,
                  "Size a production topology by saved replies of Storm's REST API")
      ->type_name("FILE")
      ->excludes(command.get_option("TOPOLOGY")->required(false));
}

void add_nimbus(CLI::App& command, std::optional<std::string>& nimbus) {
  add_text(command, "--nimbus", "HOST:PORT", "The cluster's Nimbus (the one in your storm.yaml)", nimbus);
}

void add_submit_options(CLI::App& command, RunArguments& run, SubmitArguments& submit) {
  add_job_options(command, run);
  add_nimbus(command, submit.nimbus);
  add_text(command, "--name", "NAME", "Its name on the cluster (the topology's own)", submit.name);
  command.add_flag("--wait", submit.wait, "Print the results and the stats, and then remove the topology");
  command.add_flag("--replace", submit.replace,
                   "Take the place and the state of the topology with this name");
  add_repeated(command, "--ship", "PATH", "Put this script, small input or folder in the jar",
               submit.shipped);
  add_text(command, "--jar", "FILE", "Only write a jar for storm jar", submit.jar);
  add_text(command, "--state", "DIR", "Keep checkpoints in this shared folder (Storm's blob store)",
           run.state);
  add_resets(command, run);
  add_duration(command, "--checkpoint-interval", "The time between checkpoints (5s)",
               run.checkpoint_interval);
}

void add_cluster_options(CLI::App& command, ClusterArguments& cluster) {
  add_choice(command, "ACTION", {"list", "status", "kill"},
             "List all, show one's stats and errors, or stop it at a checkpoint",
             [&](size_t choice) { cluster.action = static_cast<ClusterArguments::Action>(choice); })
      ->required();
  add_text(command, "NAME", "", "The topology's name on the cluster", cluster.name);
  add_nimbus(command, cluster.nimbus);
  add_text(command, "--stats-json", "FILE", "With status: write the stats as JSON too", cluster.stats_json);
  command.add_flag("--forget", cluster.forget,
                   "With kill: stop at once, and drop the checkpoints in the blob store");
}

void add_init_options(CLI::App& command, InitArguments& init) {
  command.add_option("FILE", init.path, "CSV, JSON lines, logfmt, an access log or syslog")
      ->required()
      ->type_name("");
  add_text(command, "--encoding", "NAME", "The encoding of the file, if not UTF-8", init.encoding);
}

void add_state_options(CLI::App& command, StateArguments& state) {
  add_topology(command, state.topology);
  command.add_option("DIR", state.folder, "The folder of --state")->required()->type_name("");
  add_text(command, "ID", "", "Print the rows that it would emit if the input ended now", state.id);
  add_choice(command, "--format", format_names(), "The format of stdout",
             [&](size_t choice) { state.format = static_cast<Format>(choice); });
}

void add_test_options(CLI::App& command, TestArguments& test) {
  command.add_option("PATH", test.paths, "Test files, or folders to search")->required()->type_name("");
  add_text(command, "--junit", "FILE", "Also write the results as JUnit XML", test.junit);
  command.add_flag("--vary", test.vary, "Repeat each case at other batch sizes and parallelisms");
}

void add_generate_options(CLI::App& command, std::string& what) {
  add_choice(command, "WHAT", generated_names(),
             "The JSON Schema of topologies, a shell's completion, the man page or the operator reference",
             [&](size_t choice) { what = generated_names()[choice]; })
      ->required();
}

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
    add_run_options(simulate, run_);
    add_hop(simulate, run_);

    CLI::App& advise = add("advise", "Run it once, then say what limits it and the fix", [&] {
      if (!advise_.from_storm.empty()) return advise_from_storm_command(advise_);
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
    add_topology(check, run_.topology);
    check.add_flag("--strict", strict_, "Fail on warnings too");

    CLI::App& init = add("init", "Print a topology that reads a file as it is",
                         [&] { return init_command(init_, registry_); });
    add_init_options(init, init_);

    CLI::App& state =
        add("state", "Show what the last checkpoint holds", [&] { return state_command(state_, registry_); });
    add_state_options(state, state_);

    CLI::App& graph = add("graph", "Draw a topology",
                          [&] { return graph_command(run_.topology, graph_format_, registry_); });
    add_topology(graph, run_.topology);
    add_choice(graph, "--format", {"dot", "mermaid"}, "For Graphviz (the default) or for Markdown",
               [&](size_t choice) { graph_format_ = static_cast<GraphFormat>(choice); });

    CLI::App& operators = add("operators", "List the operators, or show one's options",
                              [&] { return operators_command(type_, registry_); });
    add_text(operators, "TYPE", "", "The operator to show", type_);

    CLI::App& test = add("test", "Run *.test.yaml files", [&] { return test_command(test_, registry_); });
    add_test_options(test, test_);

    CLI::App& generate = add("generate", "Print a file for an editor, a shell or the manual",
                             [&] { return generate_command(generated_, app_, registry_); });
    add_generate_options(generate, generated_);
  }

  int run_parsed_command() {
    refuse_data_as_topology(run_.topology.path, run_.files);
    return actions_.at(app_.get_subcommands().front())();
  }

 private:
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
