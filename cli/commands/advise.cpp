#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/invocation/interrupts.h"
#include "cli/invocation/invocation.h"
#include "cli/invocation/saved_state.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/advice/production/production_advice.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/config/secrets.h"
#include "engine/plan/java_loading.h"
#include "engine/plan/planner.h"
#include "engine/topology/folders.h"
#include "engine/topology/loader.h"
#include "engine/topology/written_names.h"
#include "engine/topology/yaml_writer.h"

namespace storm {
namespace {

void print_advice(const Advice& advice, bool as_json) {
  print(as_json ? advice_json(advice) : join(advice.paragraphs, "\n\n") + "\n");
  if (as_json && advice.outcome != Advice::Outcome::Holds) log_line(advice.paragraphs.back());
}

void require_proposal(const Advice& advice, const std::string& path) {
  if (advice.outcome == Advice::Outcome::Unjudged || advice.outcome == Advice::Outcome::TooLarge)
    throw RunError(fmt::format("{} is not written, as there is no topology to propose", printable(path)));
}

void save(const Advice& advice, Node document, const Topology& topology, const std::string& path) {
  require_proposal(advice, path);
  move_document(document, topology.folder, std::filesystem::path(path).parent_path());
  for (const std::string& placeholder : withhold_secrets(document))
    log_entry(LogEntry::labelled(
        Severity::Note, "", fmt::format("{} has {} in place of a secret", printable(path), placeholder)));
  write_file(path, write_yaml(document, Placeholders::Kept));
}

/// Advice is passed around with its report, so neither shows the value of a placeholder.
void name_as_written(const WrittenNames& names, Plan& plan, RunStats& stats) {
  names.restore(stats.topology);
  for (ComponentStats& component : stats.components) names.restore(component.id);
  for (Component& component : plan.components) {
    names.restore(component.id);
    for (StreamSpec& stream : component.streams()) {
      names.restore(stream.name);
      for (Field& field : stream.schema.fields) names.restore(field.name);
    }
  }
  for (Edge& edge : plan.edges) names.restore(edge.label);
}

}  // namespace

RunConditions conditions_of(const RunArguments& arguments, const RunSettings& settings) {
  const size_t cores = usable_cores();
  return {.settings = settings,
          .simulated = arguments.simulate,
          .hop = arguments.hop.value_or(Duration()),
          .cores = std::min(cores, arguments.threads.value_or(cores))};
}

int advise_command(const RunArguments& run, const AdviseArguments& arguments, const Registry& registry) {
  // The document is kept, as the file may be a pipe or change during the run.
  Diagnostics diagnostics;
  std::vector<std::string> files;
  std::optional<Node> document = load_document(run.topology, diagnostics, &files);
  std::optional<Topology> written =
      document ? read_topology(*document, diagnostics, run.topology.auto_parallelism) : std::nullopt;
  if (written) load_classes(*written, find_class_path(run.topology.class_paths, ""), registry, diagnostics);
  const bool sound = written && make_plan(*written, registry, diagnostics);
  print_error(log_text(diagnostics));
  if (!sound) return kExitBadUsage;

  SavedState state(run);
  state.require_own();
  LoadedTopology loaded{&registry, *written};
  loaded.topology.dry_run = DryRun::Everything;
  state.adopt_tasks(loaded.topology, diagnostics);
  loaded.topology.files = std::move(files);
  loaded.plan = make_plan(loaded.topology, registry, diagnostics).value();
  Invocation invocation(run, loaded);

  Adviser adviser(loaded.topology, loaded.plan, registry);
  const FileDescriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  LocalOptions options{.stdout_fd = nowhere.get(), .on_rows = adviser.watcher()};
  if (arguments.write) options.also_written.push_back(*arguments.write);
  RunStats stats = invocation.run(std::move(options), state.to_look_on(loaded.plan));

  const WrittenNames names(*document);
  const Advice advice =
      adviser.advise(stats, conditions_of(run, invocation.settings()), arguments.goal, &*document);
  name_as_written(names, loaded.plan, stats);
  invocation.report(stats, false, advice.paragraphs);
  print_advice(advice, arguments.json);
  if (arguments.write) save(advice, std::move(*document), *written, *arguments.write);
  return interrupt_status().value_or(kExitDone);
}

int advise_from_storm_command(const AdviseArguments& arguments) {
  std::vector<SavedReplies> files;
  for (const std::string& path : arguments.from_storm) {
    std::error_code absent;
    if (arguments.write && std::filesystem::equivalent(path, *arguments.write, absent))
      throw UsageError(fmt::format("--write would replace the replies in {}", printable(path)));
    files.push_back({path, read_file(path == "-" ? "/dev/stdin" : path)});
  }
  const ProductionFigures figures = read_figures(files);
  const ProductionAdvice proposal = advise_production(figures, arguments.goal);
  print_advice(proposal.advice, arguments.json);
  if (!arguments.write) return kExitDone;
  require_proposal(proposal.advice, *arguments.write);
  write_file(*arguments.write, write_yaml(production_model(figures, proposal)));
  return kExitDone;
}

}  // namespace storm
