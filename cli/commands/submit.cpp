#include <fmt/core.h>
#include <poll.h>
#include <re2/re2.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "cli/commands/commands.h"
#include "cli/invocation/interrupts.h"
#include "cli/invocation/invocation.h"
#include "cli/invocation/load.h"
#include "cli/submission/adapter.h"
#include "cli/submission/jar.h"
#include "cli/submission/paths.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/base/scratch_folder.h"
#include "engine/base/text.h"
#include "engine/cluster/description.h"
#include "engine/cluster/frames.h"
#include "engine/cluster/job.h"
#include "engine/cluster/results.h"
#include "engine/topology/yaml_writer.h"

namespace storm {
namespace {

/// The host and the port, or two empty words for those of the user's storm.yaml.
std::vector<std::string> nimbus_address(const std::optional<std::string>& nimbus) {
  std::string host;
  std::string port;
  if (nimbus && (!RE2::FullMatch(*nimbus, R"(([\w.-]+|\[[[:xdigit:]:]+\]):(\d{1,5}))", &host, &port) ||
                 std::stoi(port) > UINT16_MAX)) {
    throw UsageError(
        fmt::format("--nimbus takes HOST:PORT, such as nimbus.example.com:6627, not {}", quote(*nimbus)));
  }
  return {host, port};
}

void check_arguments(const RunArguments& run, const SubmitArguments& submit) {
  if (submit.jar && (submit.nimbus || submit.wait))
    throw UsageError("--jar only builds the jar, so it does not go with --nimbus or --wait");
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
  return {{std::filesystem::absolute(run.topology.path), write_yaml(*document)},
          std::move(settings),
          run.duration};
}

/// Passes on what the adapter says until it has ended, and has it remove the topology once the results are
/// complete, the run has failed or the user has had enough.
class ResultCollector {
 public:
  ResultCollector(const cluster::TaskMap& task_map, AdapterProcess& adapter)
      : adapter_(adapter), results_(task_map) {}

  /// The stats, if the run has come to its end.
  std::optional<RunStats> collect(int interrupted) {
    std::array<pollfd, 3> fds = {
        {{adapter_.output(), POLLIN, 0}, {interrupted, POLLIN, 0}, {STDOUT_FILENO, 0, 0}}};
    cluster::FrameReader frames(adapter_.output());
    while (fds[0].revents == 0 || frames.fill()) {
      while (const std::optional<cluster::Frame> frame = frames.next()) take(*frame);
      if (fds[1].revents != 0 || fds[2].revents != 0 || stdout_closed_ || results_.complete()) {
        adapter_.dismiss();
        fds[1].fd = fds[2].fd = -1;
      }
      for (pollfd& fd : fds) fd.revents = 0;
      poll_for(fds, std::nullopt);
    }
    adapter_.finish();
    return results_.complete() ? std::optional(results_.stats()) : std::nullopt;
  }

 private:
  void take(const cluster::Frame& frame) {
    if (frame.kind == cluster::FrameKind::Log) return log_line(frame.body);
    if (frame.kind == cluster::FrameKind::Stored && !stdout_closed_) return adapter_.confirm();
    if (results_.complete() || stdout_closed_) return;
    if (frame.kind == cluster::FrameKind::Failure) throw RunError(std::string(frame.body));
    cluster::Delivery delivery = cluster::Delivery::read(frame.body);
    for (const std::string& line : delivery.lines) {
      // Every task of a component gives its warnings.
      const bool is_advice = line.starts_with("warning: ") || line.starts_with("note: ");
      if (!is_advice || advice_.insert(line).second) log_line(line);
    }
    stdout_closed_ = !print(delivery.rows);
    if (delivery.summary) results_.add(std::move(*delivery.summary));
  }

  AdapterProcess& adapter_;
  cluster::Results results_;
  std::set<std::string> advice_;
  bool stdout_closed_ = false;
};

}  // namespace

int submit_command(const RunArguments& run, const SubmitArguments& submit, const Registry& registry) {
  check_arguments(run, submit);
  std::vector<std::string> arguments = nimbus_address(submit.nimbus);
  const std::optional<LoadedTopology> loaded = load_checked(run.topology, registry);
  if (!loaded) return kExitBadUsage;
  for (const Component& component : loaded->plan.components) {
    if (component.destination.transaction)
      throw UsageError(fmt::format(
          "{} has \"exactly-once\", which needs checkpoints, and a cluster keeps none", quote(component.id)));
  }
  const Invocation invocation(run, *loaded);
  const std::string name = storm_name(submit, loaded->plan);
  const cluster::Job job = job_of(run, loaded->plan, invocation.settings());
  const std::optional<std::string> own_output = submit.jar ? submit.jar : run.stats_json;
  check_paths(*loaded, job.settings, own_output ? std::vector{*own_output} : std::vector<std::string>());
  if (submit.jar) check_can_keep_jar(*submit.jar);
  const Plan plan = job.plan(registry);
  const cluster::TaskMap task_map(plan);

  const int interrupted = catch_interrupts();
  const ScratchFolder scratch("submit");
  const std::string jar = pack_jar(scratch, job.bytes(), cluster::describe_for_storm(task_map, name));
  if (submit.jar) {
    keep_jar(jar, *submit.jar);
    log_line(fmt::format("submit it with: storm jar {} stormrun.Submit", *submit.jar));
    return kExitDone;
  }
  arguments.emplace_back(submit.wait ? "wait" : "leave");
  AdapterProcess adapter("Client", arguments, jar);
  if (const std::optional<RunStats> stats = ResultCollector(task_map, adapter).collect(interrupted))
    invocation.report(*stats, true);
  return interrupt_status().value_or(kExitDone);
}

}  // namespace storm
