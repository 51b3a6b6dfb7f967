#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/views/status_server.h"
#include "engine/api/run_settings.h"
#include "engine/base/units.h"
#include "engine/topology/document.h"

namespace storm {

/// What the command line says of a run, a simulation or a submission.
struct RunArguments {
  DocumentSource topology;
  std::vector<std::string> files;
  std::vector<std::string> inputs;
  RunSettings settings;
  std::optional<size_t> threads;
  std::optional<Duration> duration;
  bool stats = false;
  std::optional<std::string> stats_json;
  std::optional<Duration> stats_interval;
  bool watch = false;
  std::optional<uint16_t> metrics_port;
  std::optional<ListenAddress> listen;
  std::vector<std::string> taps;
  std::optional<std::string> report;
  std::optional<std::string> state;
  /// The ids of the components that are to forget their saved state.
  std::vector<std::string> resets;
  std::optional<Duration> checkpoint_interval;
  bool simulate = false;
  std::optional<Duration> hop;
};

}  // namespace storm
