#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands/commands.h"
#include "cli/invocation/interrupts.h"
#include "cli/invocation/invocation.h"
#include "cli/submission/jar.h"
#include "cli/submission/paths.h"
#include "cli/submission/result_printer.h"
#include "cli/submission/succession.h"
#include "cli/views/log.h"
#include "engine/base/shell_word.h"
#include "engine/base/text.h"
#include "engine/cluster/description.h"
#include "engine/topology/yaml_writer.h"

namespace storm {
namespace {

/// Each takes a write to Nimbus, unless there is a shared folder.
constexpr Duration kCheckpointInterval = std::chrono::seconds(5);
constexpr Duration kLongestAwaitedStart = std::chrono::minutes(2);

void check_arguments(const RunArguments& run, const SubmitArguments& submit) {
  if (submit.jar && (submit.nimbus || submit.wait || submit.replace))
    throw UsageError("--jar only builds the jar, so it does not go with --nimbus, --wait or --replace");
  if (run.stats_json && !submit.wait) throw UsageError("--stats-json needs --wait");
}

std::string storm_name(const SubmitArguments& submit, const Plan& plan) {
  std::string name = submit.name.value_or(plan.name);
  if (!RE2::FullMatch(name, R"([\pL\pN_ -]+)")) {
    throw UsageError(
        fmt::format("Storm takes only letters, digits, spaces, _ and - in a name, so {} will not do; give "
                    "another with --name",
                    quote(name)));
  }
  return name;
}

cluster::Job job_of(const RunArguments& run, const Plan& plan, RunSettings settings) {
  Diagnostics reported;
  const std::optional<Node> document = load_document(run.topology, reported);
  if (!document) throw RunError(run.topology.path + " has changed or cannot be read twice");
  locate_inputs(settings);
  const auto has_format = [](const Component& sink) { return sink.prints() && sink.options.has("format"); };
  if (!settings.format && isatty(STDOUT_FILENO) == 1 && std::ranges::none_of(plan.components, has_format))
    settings.format = Format::Table;
  const auto is_exactly_once = [](const Component& sink) { return sink.destination.transaction != nullptr; };
  settings.saves_state = true;
  settings.saves_only_to_recover = !run.state && std::ranges::none_of(plan.components, is_exactly_once);
  return {.topology = {std::filesystem::absolute(run.topology.path), write_yaml(*document)},
          .settings = std::move(settings),
          .duration = run.duration,
          .checkpoint_interval = run.checkpoint_interval.value_or(kCheckpointInterval),
          .resets = {run.resets.begin(), run.resets.end()}};
}

/// So that what only the workers can find out about the state is a refusal too.
void await_start(ClusterClient& client, const std::string& name) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestAwaitedStart;
  while (std::chrono::steady_clock::now() < deadline && !interrupt_status()) {
    const std::optional<cluster::Status> status = client.ask(name);
    if (status && status->phase == cluster::Status::Phase::Running) return;
    if (status && status->phase == cluster::Status::Phase::Finished) return;
    const bool has_failed = status && status->phase == cluster::Status::Phase::Failed;
    const std::string failure = has_failed ? status->detail : client.inspect(name).failure;
    if (failure.empty()) continue;
    client.remove(name, ClusterClient::State::AsItIs);
    throw RunError(failure);
  }
  log_line("note: it has not started yet; storm-run cluster status says what it waits for");
}

/// Gives the summary if the run has come to its end, and removes the topology.
std::optional<cluster::Summary> await_results(ClusterClient& client, const std::string& name,
                                              bool state_lasts) {
  ResultPrinter printer(client);
  while (!printer.summary() && !printer.is_stdout_closed() && !interrupt_status()) printer.print_next();
  try {
    if (state_lasts && !printer.summary() && !printer.is_stdout_closed())
      client.stop_at_checkpoint(client.inspect(name), [&] { printer.print_next(); });
  } catch (const NoCheckpoint&) {
    log_line(
        "warning: it has come to no last checkpoint, so its next submission goes on from an earlier one");
  }
  client.remove(
      name, printer.summary() && !state_lasts ? ClusterClient::State::Forget : ClusterClient::State::AsItIs);
  return printer.summary();
}

}  // namespace

int submit_command(const RunArguments& run, const SubmitArguments& submit, const Registry& registry) {
  check_arguments(run, submit);
  const auto address = nimbus_address(submit.nimbus);
  const std::optional<LoadedTopology> loaded = load_checked(run.topology, registry);
  if (!loaded) return kExitBadUsage;
  const Invocation invocation(run, *loaded);
  const std::string name = storm_name(submit, loaded->plan);
  cluster::Job job = job_of(run, loaded->plan, invocation.settings());
  const std::optional<std::string> own_output = submit.jar ? submit.jar : run.stats_json;
  check_paths(*loaded, job.settings, own_output ? std::vector{*own_output} : std::vector<std::string>());
  if (submit.jar) check_can_keep_jar(*submit.jar);
  const Shipment shipment(submit.shipped, loaded->topology.class_path);
  shipment.redirect(job, *loaded);

  catch_interrupts();
  const ScratchFolder scratch("submit");
  AdapterProcess adapter;
  std::optional<ClusterClient> client;
  if (!submit.jar) client.emplace(adapter, address);
  Succession succession(client ? &*client : nullptr, name, run.state, submit.replace);
  const Plan plan = succession.fit(job, loaded->topology, registry);
  const cluster::TaskMap task_map(plan);
  const std::string description = cluster::describe_for_storm(job, loaded->topology, task_map, name);
  const std::string jar = pack_jar(adapter, scratch, job.bytes(), description, shipment);
  if (const std::optional<int> status = interrupt_status()) return *status;
  if (submit.jar) {
    keep_jar(jar, *submit.jar);
    log_line(fmt::format("submit it with: storm jar {} stormrun.Submit", *submit.jar));
    return kExitDone;
  }

  if (!succession.make_way()) return interrupt_status().value();
  const std::string id = client->submit(jar, name, submit.wait);
  log_line(submit.wait
               ? "submitted " + id
               : fmt::format("submitted {}; it runs until: storm-run cluster kill {}", id, shell_word(name)));
  if (submit.wait) {
    const std::optional<cluster::Summary> summary = await_results(*client, name, job.settings.state_lasts());
    await_release(run.state);
    if (summary) invocation.report(summary->stats(task_map), true);
  } else if (run.state || succession.has_checkpoint()) {
    await_start(*client, name);
  }
  return interrupt_status().value_or(kExitDone);
}

}  // namespace storm
