#include "cli/submission/cluster_client.h"

#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "engine/base/collect.h"
#include "engine/base/text.h"
#include "engine/runtime/checkpoint/state_folder.h"

namespace storm {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

constexpr Duration kLongestStop = 2min;

ClusterTopology read_deployment(const nlohmann::json& said) {
  ClusterTopology deployment{.name = said.at("name"),
                             .has_kept_state = said.contains("kept"),
                             .status = said.value("status", ""),
                             .workers = said.value("workers", 0),
                             .uptime_seconds = said.value("uptime", 0),
                             .is_ours = said.contains("folder"),
                             .state_lasts = said.value("lasting", false),
                             .failure = said.value("failure", "")};
  if (!said.value("folder", "").empty()) deployment.folder = said["folder"];
  for (const nlohmann::json& error : said.value("errors", nlohmann::json::array()))
    deployment.errors.push_back(
        {error.at("component"), 1000 * error.at("time").get<int64_t>(), error.at("text")});
  return deployment;
}

}  // namespace

std::pair<std::string, std::string> nimbus_address(const std::optional<std::string>& nimbus) {
  std::string host;
  std::string port;
  if (nimbus && (!RE2::FullMatch(*nimbus, R"(([\w.-]+|\[[[:xdigit:]:]+\]):(\d{1,5}))", &host, &port) ||
                 std::stoi(port) > UINT16_MAX)) {
    throw UsageError(
        fmt::format("--nimbus takes HOST:PORT, such as nimbus.example.com:6627, not {}", quote(*nimbus)));
  }
  return {host, port};
}

ClusterClient::ClusterClient(AdapterProcess& adapter, const std::pair<std::string, std::string>& address)
    : adapter_(adapter) {
  adapter.request({"connect", address.first, address.second});
}

std::vector<ClusterTopology> ClusterClient::list() {
  return collect(nlohmann::json::parse(adapter_.request({"list"})), read_deployment);
}

ClusterTopology ClusterClient::inspect(const std::string& name) {
  return read_deployment(nlohmann::json::parse(adapter_.request({"inspect", name})));
}

std::string ClusterClient::submit(const std::string& jar, const std::string& name, bool awaited) {
  return adapter_.request({"submit", jar, name, awaited ? "wait" : "leave"});
}

std::optional<cluster::Status> ClusterClient::ask(const std::string& name) {
  const std::string answer = adapter_.request({"ask", name});
  return answer.empty() ? std::nullopt : std::optional(cluster::Status::read(answer));
}

cluster::Status ClusterClient::stop_at_checkpoint(const ClusterTopology& deployment,
                                                  const std::function<void()>& meanwhile) {
  using Phase = cluster::Status::Phase;
  // Then no task is at work, and its coordinator may be the one that cannot start.
  if (!deployment.failure.empty()) return {.phase = Phase::Failed};
  const std::string& name = deployment.name;
  if (deployment.status == "ACTIVE") adapter_.request({"deactivate", name});
  std::string obstacle = "its coordinator does not answer";
  for (const auto deadline = steady_clock::now() + kLongestStop; steady_clock::now() < deadline;
       meanwhile()) {
    const std::optional<cluster::Status> status = ask(name);
    if (!status) continue;
    if (status->phase != Phase::Starting && status->phase != Phase::Running) return *status;
    obstacle = status->detail.empty() ? "its tasks are still at work" : status->detail;
    if (status->checkpoint_error.empty()) continue;
    obstacle = status->checkpoint_error;
    break;
  }
  go_on(deployment);
  throw NoCheckpoint(fmt::format(
      "{} has not come to a checkpoint, and so goes on: {}; cluster kill --forget removes it all the same",
      quote(name), obstacle));
}

void ClusterClient::go_on(const ClusterTopology& deployment) {
  if (deployment.status == "ACTIVE") adapter_.request({"activate", deployment.name});
}

ClusterClient::State ClusterClient::state_after(const ClusterTopology& deployment,
                                                const cluster::Status& stopped) {
  return stopped.phase != cluster::Status::Phase::Finished || deployment.state_lasts ? State::Keep
                                                                                     : State::Forget;
}

void ClusterClient::remove(const std::string& name, State state) {
  if (state == State::Keep) adapter_.request({"keep", name});
  adapter_.request({state == State::Forget ? "forget" : "remove", name});
}

void await_release(const std::optional<std::string>& folder) {
  if (!folder || access(folder->c_str(), R_OK | W_OK | X_OK) != 0) return;
  const auto deadline = steady_clock::now() + 30s;
  while (!StateFolder(*folder).try_lock() && steady_clock::now() < deadline)
    std::this_thread::sleep_for(100ms);
}

}  // namespace storm
