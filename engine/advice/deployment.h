#pragma once

#include <vector>

#include "engine/advice/workload.h"

namespace storm {

/// All that advice may change in a topology.
struct Layout {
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

  bool operator==(const Layout&) const = default;
};

/// The layout that was measured.
Layout layout_of(const Workload& workload);

/// Whether a stage's entry needs another `numTasks`, or a first one, to have this size.
bool changes_num_tasks(const Stage& stage, const Layout::Size& size);

/// The measured topology with another layout.
Topology with_layout(const Workload& workload, const Layout& layout);

/// Gives the document that the measured topology was read from another layout.
void apply_layout(const Workload& workload, const Layout& layout, Node& document);

/// A plan with a component for each stage, placed on the workers, but with no operators or edges.
Plan placed_stages(const Workload& workload, const Layout& layout);

}  // namespace storm
