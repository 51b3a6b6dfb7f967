#pragma once

#include <string>
#include <vector>

#include "engine/plan/plan.h"

namespace storm::cluster {

/// The streams that carry no rows: from a bolt back to its senders, and from a spout to any bolt.
constexpr std::string_view kCreditStream = "storm-run:credit";
constexpr std::string_view kProbeStream = "storm-run:probe";

/// One of Storm's components.
struct Site {
  size_t component;
  std::string id;
  size_t first_station;
  size_t stations;
};

struct TaskAddress {
  size_t component;
  size_t task;
};

/// How a plan lies on Storm. Each of Storm's tasks is a *station*, numbered from 0 through the whole
/// topology. It hosts one task and that task's combiners, or all tasks of a component that needs one process.
class Layout {
 public:
  explicit Layout(const Plan& plan);

  const Plan& plan() const { return plan_; }
  const std::vector<Site>& sites() const { return sites_; }
  size_t stations() const { return sites_.back().first_station + sites_.back().stations; }

  const Site& site_of(size_t component) const { return sites_[site_by_component_[component]]; }
  const Site& site_at(size_t station) const;
  size_t station_of(TaskAddress address) const;
  /// Each comes after those that send to it.
  std::vector<TaskAddress> residents_of(size_t station) const;

  /// The name that Storm knows an edge's stream by. A combiner's is that of the stream that feeds it.
  const std::string& stream_of(const Edge& edge) const;
  /// The bolts that tuples of a component can reach, each after those that send to it.
  std::vector<const Site*> downstream_of(size_t component) const;

 private:
  const Plan& plan_;
  std::vector<Site> sites_;
  std::vector<size_t> site_by_component_;
};

}  // namespace storm::cluster
