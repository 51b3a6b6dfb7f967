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

  StateReader reader(const SavedBy& saved_by = {}) const { return StateReader(bytes, blobs, saved_by); }
};

/// What a component's state depends on, each by a name that suits a message.
using Terms = std::vector<std::pair<std::string, std::string>>;

struct SavedComponent {
  Terms terms;
  std::vector<SavedTask> tasks;
  /// Of the file that it writes, if it does.
  std::optional<OutputMark> output;
};

/// Ties a checkpoint to the run's Transaction. It counts only once `own` is the receipt of the last commit.
struct Receipts {
  std::string own;
  /// That of the checkpoint before it: the same, unless a transaction is to be committed once it is stored.
  std::string before;
  /// There is none before it.
  bool is_first = false;
};

/// All that a run needs to go on from one barrier.
struct Checkpoint {
  /// The time of day, since 1970.
  Duration time{};
  bool simulated = false;
  /// By id.
  std::map<std::string, SavedComponent> components;
  uint64_t version = kStateVersion;
  std::optional<Receipts> receipts;

  bool awaits_commit() const { return receipts && receipts->own != receipts->before; }
};

}  // namespace storm
