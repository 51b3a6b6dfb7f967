#include "cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <set>

#include "cli/views/log.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace storm {
namespace {

constexpr uint64_t kMostThreads = 1024;
constexpr double kMostRate = 1e12;
constexpr Duration kShortestInterval = std::chrono::milliseconds(1);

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
                  std::optional<Duration>& target, Duration least = {}) {
  add_option(command, name, "D", help, [name, least, &target](const std::string& text) {
    target = parse_duration(text);
    if (!target)
      throw UsageError(name + " takes a number and a unit, such as 200ms, 5s or 1m, up to " +
                       format_duration(kLongestDuration) + ", not " + quote(text));
    if (*target < least) throw UsageError(name + " must be at least " + format_duration(least));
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

std::optional<double> number_up_to(const std::string& text, double most) {
  const std::optional<Value> number = parse_number(text);
  if (!number || !(number->as_number() > 0) || number->as_number() > most) return std::nullopt;
  return number->as_number();
}

double parse_rate(const std::string& text) {
  if (const auto rate = number_up_to(text, kMostRate)) return *rate;
  throw UsageError("--rate takes tuples a second, above 0 and up to 1e12, such as 50000, not " + quote(text));
}

double parse_utilization(const std::string& text) {
  if (const auto share = number_up_to(text, 1)) return *share;
  throw UsageError("--utilization takes a share above 0 and up to 1, such as 0.7, not " + quote(text));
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

void add_hop(CLI::App& command, RunArguments& run) {
  add_duration(command, "--hop", "The simulated delay of a tuple that crosses workers (0s)", run.hop);
}

void add_nimbus(CLI::App& command, std::optional<std::string>& nimbus) {
  add_text(command, "--nimbus", "HOST:PORT", "The cluster's Nimbus (the one in your storm.yaml)", nimbus);
}

}  // namespace

void add_run_options(CLI::App& command, RunArguments& run) {
  add_job_options(command, run);
  command.add_flag_callback("--test-case", [&] { run.topology.dry_run = DryRun::Services; })->group("");
  add_number(command, "--threads", 1, kMostThreads, "Threads that run the executors (one a core)",
             [&](uint64_t number) { run.threads = number; });
  add_duration(command, "--stats-interval", "The length of the timeline's intervals (1s)", run.stats_interval,
               kShortestInterval);
  command.add_flag("--watch", run.watch, "Show each component's rate and capacity on stderr as it runs");
  add_number(command, "--metrics-port", 1, UINT16_MAX, "Serve Prometheus metrics on this port of 127.0.0.1",
             [&](uint64_t number) { run.metrics_port = static_cast<uint16_t>(number); });
  add_option(command, "--listen", "HOST:PORT", "Serve /metrics, /healthz and /status at this address",
             [&](const std::string& text) { run.listen = ListenAddress::parse(text); });
  // It takes effect before the other values are checked, so that a mistake in one is logged in this format.
  add_choice(command, "--log-format", {"text", "json"}, "The format of stderr (text)", [](size_t choice) {
    set_log_format(static_cast<LogFormat>(choice));
  })->trigger_on_parse();
  add_repeated(command, "--tap", "ID[:STREAM]", "Show a stream's fields and some of its tuples on stderr",
               run.taps);
  add_text(command, "--report", "FILE.html", "Write a page with the topology and charts of the run",
           run.report);
  add_text(command, "--state", "DIR", "Keep checkpoints in this folder, and go on from the last", run.state);
  add_resets(command, run);
  add_duration(command, "--checkpoint-interval", "The time between checkpoints or Kafka commits (1s)",
               run.checkpoint_interval, kShortestInterval);
}

void add_simulate_options(CLI::App& command, RunArguments& run) {
  add_run_options(command, run);
  add_hop(command, run);
}

void add_advise_options(CLI::App& command, RunArguments& run, AdviseArguments& advise) {
  add_run_options(command, run);
  command.add_flag("--simulate", run.simulate, "Measure a simulation instead of a real run");
  add_hop(command, run);
  add_option(command, "--rate", "R",
             "The tuples a second to size for (the generators' peak, or else what the run calls for)",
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

void refuse_run_options(const CLI::App& advise) {
  const std::set<std::string> heeded = {"--from-storm", "--rate",  "--utilization",
                                        "--json",       "--write", "--log-format"};
  for (const CLI::Option* option : advise.get_options()) {
    if (option->count() > 0 && !heeded.contains(option->get_name()))
      throw UsageError("--from-storm runs nothing, so it does not go with " + option->get_name());
  }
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
  add_text(command, "--state", "DIR", "Keep checkpoints in this shared folder, not in Storm's blob store",
           run.state);
  add_resets(command, run);
  add_duration(command, "--checkpoint-interval", "The time between checkpoints (5s)", run.checkpoint_interval,
               kShortestInterval);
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

void add_check_options(CLI::App& command, DocumentSource& topology, bool& strict) {
  add_topology(command, topology);
  command.add_flag("--strict", strict, "Fail on warnings too");
}

void add_graph_options(CLI::App& command, DocumentSource& topology, GraphFormat& format) {
  add_topology(command, topology);
  add_choice(command, "--format", {"dot", "mermaid"}, "For Graphviz (the default) or for Markdown",
             [&](size_t choice) { format = static_cast<GraphFormat>(choice); });
}

void add_operators_options(CLI::App& command, std::optional<std::string>& type) {
  add_text(command, "TYPE", "", "The operator to show", type);
}

}  // namespace storm
