#pragma once

#include "cli/submission/cluster_client.h"
#include "engine/base/scratch_folder.h"
#include "engine/cluster/job.h"
#include "engine/runtime/checkpoint/checkpoint.h"

namespace storm {

/// What a submission takes over: a checkpoint, and with `--replace` the place of a running topology. All that
/// can be refused is, before that is touched.
class Succession {
 public:
  /// Without a client, it knows only of the folder. Throws a UsageError or a RunError.
  Succession(ClusterClient* client, const std::string& name, const std::optional<std::string>& folder,
             bool replaces);

  bool has_checkpoint() const { return checkpoint_.has_value(); }
  /// Gives the job its folder and its tasks, and then its plan. Throws a UsageError if that cannot go on from
  /// the checkpoint.
  Plan fit(cluster::Job& job, Topology topology, const Registry& registry) const;
  /// Stops the topology that is replaced, if there is one. False if a signal has come, and it goes on.
  bool make_way();

 private:
  void check_can_replace(bool replaces) const;
  void open_folder(const std::string& path);
  void try_checkpoint(const cluster::Job& job, const Plan& plan) const;

  ClusterClient* client_;
  ClusterTopology before_;
  std::optional<cluster::SharedFolder> folder_;
  ScratchFolder pulled_{"state"};
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace storm
