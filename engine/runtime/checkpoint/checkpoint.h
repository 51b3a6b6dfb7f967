#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/state.h"
#include "engine/base/units.h"
#include "engine/runtime/output/sink_writer.h"

namespace storm {

struct SavedTask {
  std::string bytes;
  Blobs blobs;

  StateReader reader(uint64_t version = kStateVersion) const { return StateReader(bytes, blobs, version); }
};

struct SavedComponent {
  /// What its state depends on, each by a name that suits a message.
  std::vector<std::pair<std::string, std::string>> terms;
  std::vector<SavedTask> tasks;
  /// Of the file that it writes, if it does.
  std::optional<OutputMark> output;
};

/// All that a run needs to go on from one barrier.
struct Checkpoint {
  /// The time of day, since 1970.
  Duration time{};
  bool simulated = false;
  /// By id.
  std::map<std::string, SavedComponent> components;
  uint64_t version = kStateVersion;
};

}  // namespace storm
