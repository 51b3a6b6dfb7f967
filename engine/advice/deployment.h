#pragma once

#include <vector>

#include "engine/advice/workload.h"

namespace storm {

/// All that advice may change in a topology.
struct Deployment {
  struct Size {
    size_t executors = 1;
    size_t tasks = 1;

    bool operator==(const Size&) const = default;
  };

  struct Route {
    GroupingType grouping = GroupingType::Shuffle;
    bool combine = false;

    bool operator==(const Route&) const = default;
  };

  /// By stage, and by flow.
  std::vector<Size> sizes;
  std::vector<Route> routes;

  bool operator==(const Deployment&) const = default;
};

/// The deployment that was measured.
Deployment deployment_of(const Workload& workload);

/// Whether a stage's entry needs another `numTasks`, or a first one, to have this size.
bool changes_num_tasks(const Stage& stage, const Deployment::Size& size);

/// The measured topology with another deployment.
Topology with_deployment(const Workload& workload, const Deployment& deployment);

/// Gives the document that the measured topology was read from another deployment.
void apply_deployment(const Workload& workload, const Deployment& deployment, Node& document);

/// A plan with a component for each stage, placed on the workers, but with no operators or edges.
Plan placed_stages(const Workload& workload, const Deployment& deployment);

}  // namespace storm
