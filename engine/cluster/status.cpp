#include "engine/cluster/status.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "engine/base/errors.h"

namespace storm::cluster {
namespace {

/// By Phase.
constexpr std::array<std::string_view, 5> kPhaseNames = {"starting", "running", "paused", "failed",
                                                         "finished"};

}  // namespace

std::string_view Status::phase_name() const {
  return kPhaseNames.at(static_cast<size_t>(phase));
}

std::string Status::json() const {
  nlohmann::json status = {
      {"phase", phase_name()}, {"detail", detail},           {"checkpoint_error", checkpoint_error},
      {"warnings", warnings},  {"stats_table", stats_table}, {"stats_json", stats_json}};
  if (checkpoint) status["checkpoint_ms"] = to_milliseconds(*checkpoint);
  return status.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Status Status::read(std::string_view json) try {
  const auto said = nlohmann::json::parse(json);
  Status status{.detail = said.at("detail"),
                .checkpoint_error = said.at("checkpoint_error"),
                .warnings = said.at("warnings"),
                .stats_table = said.at("stats_table"),
                .stats_json = said.at("stats_json")};
  const auto* name = std::ranges::find(kPhaseNames, said.at("phase").get<std::string>());
  if (name != kPhaseNames.end()) status.phase = static_cast<Phase>(name - kPhaseNames.begin());
  if (said.contains("checkpoint_ms"))
    status.checkpoint = std::chrono::milliseconds(said["checkpoint_ms"].get<int64_t>());
  return status;
} catch (const nlohmann::json::exception& error) {
  throw RunError(std::string("cannot read the topology's status: ") + error.what());
}

}  // namespace storm::cluster
