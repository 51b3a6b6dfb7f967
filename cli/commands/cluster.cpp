#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/submission/cluster_client.h"
#include "cli/views/console.h"
#include "cli/views/log.h"
#include "engine/base/text.h"

namespace storm {
namespace {

using Phase = cluster::Status::Phase;

std::string uptime_of(const ClusterTopology& deployment) {
  return format_duration(std::chrono::seconds(deployment.uptime_seconds));
}

void list_deployments(ClusterClient& client) {
  std::vector<std::vector<std::string>> rows = {{"name", "status", "workers", "uptime"}};
  for (const ClusterTopology& each : client.list()) {
    if (each.is_there()) {
      rows.push_back(
          {printable(each.name), ascii_lower(each.status), std::to_string(each.workers), uptime_of(each)});
    } else {
      rows.push_back({printable(each.name), "stopped at a checkpoint", "0", "-"});
    }
  }
  print(format_table(rows, 2));
}

/// Throws a RunError unless the cluster runs it, or keeps its state.
ClusterTopology find_deployment(ClusterClient& client, const std::string& name) {
  ClusterTopology deployment = client.inspect(name);
  if (!deployment.is_there() && !deployment.has_kept_state) {
    const std::vector<std::string> names = collect(client.list(), &ClusterTopology::name);
    throw RunError(fmt::format("the cluster has no topology {}{}", quote(name),
                               names.empty() ? "" : "; " + suggest(name, names)));
  }
  if (deployment.is_there() && !deployment.is_ours)
    throw RunError(
        fmt::format("{} keeps no checkpoints of storm-run; use Storm's own commands for it", quote(name)));
  return deployment;
}

int show_status(ClusterClient& client, const ClusterTopology& deployment,
                const std::optional<std::string>& stats_json) {
  constexpr int kMostQuestions = 3;
  const auto show = [](const std::string& line) { print(printable(line) + "\n"); };
  if (!deployment.is_there()) {
    show(deployment.name + ": stopped at a checkpoint, from which its next submission goes on");
    return kExitDone;
  }
  std::optional<cluster::Status> answer;
  for (int asked = 0; asked < kMostQuestions && !answer; ++asked) answer = client.ask(deployment.name);
  cluster::Status status = answer.value_or(cluster::Status{.detail = "its coordinator does not answer"});
  if (!deployment.failure.empty()) {
    status.phase = Phase::Failed;
    status.detail = deployment.failure;
  }
  show(fmt::format("{}: {} on {}, submitted {} ago", deployment.name, status.phase_name(),
                   count_of(static_cast<uint64_t>(deployment.workers), "worker"), uptime_of(deployment)));
  if (!status.detail.empty()) show((status.phase == Phase::Failed ? "error: " : "") + status.detail);
  if (status.checkpoint) {
    show(fmt::format("last checkpoint: {}, in {}", format_time(to_milliseconds(*status.checkpoint)),
                     deployment.folder.value_or("Storm's blob store")));
  }
  if (!status.checkpoint_error.empty()) show("error: " + status.checkpoint_error);
  for (const std::string& warning : status.warnings) show(warning);
  for (const auto& [component, time, text] : deployment.errors) {
    if (text != status.detail && text != status.checkpoint_error)
      show(fmt::format("last error of {}, at {}: {}", quote(component), format_time(time), text));
  }
  if (answer) print("\n" + status.stats_table);
  if (answer && stats_json) write_file(*stats_json, status.stats_json);
  return answer && status.phase != Phase::Failed && status.checkpoint_error.empty() ? kExitDone : kExitFailed;
}

void kill_deployment(ClusterClient& client, const ClusterTopology& deployment, bool forgets) {
  using State = ClusterClient::State;
  const std::string name = quote(deployment.name);
  if (!forgets && !deployment.is_there())
    return log_line(name + " has been stopped already; --forget drops its checkpoint");
  const bool keeps = !forgets && ClusterClient::state_after(
                                     deployment, client.stop_at_checkpoint(deployment)) == State::Keep;
  client.remove(deployment.name, keeps ? State::Keep : State::Forget);
  await_release(deployment.folder);
  if (!keeps && deployment.folder)
    return log_line(
        fmt::format("removed {} at once; its earlier checkpoints stay in {}", name, *deployment.folder));
  log_line(keeps ? fmt::format("stopped {} at a checkpoint; its next submission goes on from there", name)
                 : fmt::format("removed {} and its checkpoints", name));
}

}  // namespace

int cluster_command(const ClusterArguments& arguments) {
  using Action = ClusterArguments::Action;
  if (arguments.name.has_value() == (arguments.action == Action::List))
    throw UsageError(arguments.name ? "cluster list takes no name"
                                    : "name a topology; cluster list shows them");
  if (arguments.forget && arguments.action != Action::Kill) throw UsageError("--forget is for cluster kill");
  if (arguments.stats_json && arguments.action != Action::Status)
    throw UsageError("--stats-json is for cluster status");
  const auto address = nimbus_address(arguments.nimbus);
  AdapterProcess adapter;
  ClusterClient client(adapter, address);
  if (arguments.action == Action::List) {
    list_deployments(client);
    return kExitDone;
  }
  const ClusterTopology deployment = find_deployment(client, *arguments.name);
  if (arguments.action == Action::Status) return show_status(client, deployment, arguments.stats_json);
  kill_deployment(client, deployment, arguments.forget);
  return kExitDone;
}

}  // namespace storm
