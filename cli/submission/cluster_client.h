#pragma once

#include <functional>
#include <optional>

#include "cli/submission/adapter.h"
#include "engine/base/errors.h"
#include "engine/cluster/status.h"

namespace storm {

/// A topology could not be stopped at a checkpoint.
struct NoCheckpoint : RunError {
  using RunError::RunError;
};

/// What Nimbus knows under the name of a topology.
struct ClusterTopology {
  struct Error {
    std::string component;
    int64_t milliseconds;
    std::string text;
  };

  std::string name;
  /// The blob store keeps checkpoints for its next submission.
  bool has_kept_state = false;
  /// Storm's, such as ACTIVE. Empty, as is all that follows, unless a topology of that name is there.
  std::string status;
  int64_t workers = 0;
  int64_t uptime_seconds = 0;

  // Only `inspect` gives these.
  /// The last of each component.
  std::vector<Error> errors;
  /// It has been submitted by storm-run, with checkpoints.
  bool is_ours = false;
  /// That of `--state`.
  std::optional<std::string> folder;
  /// See RunSettings::state_lasts.
  bool state_lasts = false;
  /// Why it has been deactivated, if it has failed.
  std::string failure;

  bool is_there() const { return !status.empty(); }
};

/// The host and the port of `--nimbus`, or two empty words for those of storm.yaml. Throws a UsageError.
std::pair<std::string, std::string> nimbus_address(const std::optional<std::string>& nimbus);

/// A cluster as the commands see it. Every failure is a RunError.
class ClusterClient {
 public:
  ClusterClient(AdapterProcess& adapter, const std::pair<std::string, std::string>& address);

  std::vector<ClusterTopology> list();
  ClusterTopology inspect(const std::string& name);
  /// Copies its checkpoints from the blob store to an empty folder.
  void pull(const std::string& name, const std::string& folder) { adapter_.request({"pull", name, folder}); }
  /// Gives its id. An awaited one is removed when the adapter ends.
  std::string submit(const std::string& jar, const std::string& name, bool awaited);
  /// The next of that submission, or nothing after a short while. The call says that the last is printed.
  std::string next_delivery() { return adapter_.request({"next"}); }
  /// Nothing if its coordinator has not answered within a few seconds.
  std::optional<cluster::Status> ask(const std::string& name);

  /// Has it stand still at a checkpoint, unless it has failed or finished, and gives its status then. If it
  /// does not get there, it goes on as it was. `meanwhile` is called again and again.
  cluster::Status stop_at_checkpoint(
      const ClusterTopology& deployment, const std::function<void()>& meanwhile = [] {});
  /// Undoes that stop.
  void go_on(const ClusterTopology& deployment);

  /// What becomes of a removed topology's checkpoints in the blob store.
  enum class State : uint8_t { AsItIs, Keep, Forget };
  /// One that only had checkpoints to recover by has no use for them once it has finished.
  static State state_after(const ClusterTopology& deployment, const cluster::Status& stopped);
  /// Returns once its name is free.
  void remove(const std::string& name, State state);

 private:
  AdapterProcess& adapter_;
};

/// Waits some seconds for the workers of a topology that has been removed to let go of its folder, if this
/// machine sees that.
void await_release(const std::optional<std::string>& folder);

}  // namespace storm
