#pragma once

#include <optional>
#include <vector>

#include "engine/advice/traffic.h"
#include "engine/stats/stats.h"

namespace storm {

/// A component that the user wrote, as measured. Stages are in the order of RunStats::components.
struct Stage {
  const Component* component;
  const ComponentDef* def;
  /// Seconds a tuple: executed by a bolt, or emitted by a spout.
  double cost = 0;
  /// What a spout emitted or was sent to a bolt, counting a broadcast tuple once.
  double tuples = 0;
  /// Of a spout: tuples a second at the target.
  double rate = 0;
  /// Its cost is time on a core of this machine.
  bool uses_core = true;
  /// Its cost is the time of child processes. Each task has one, and those of an executor work at once.
  bool has_children = false;
  std::vector<size_t> inputs;

  /// Its id in quotes, with any placeholder as it was written.
  std::string name() const;
};

/// A stream between two stages, as its sender emits it.
struct Flow {
  size_t from = 0;
  size_t to = 0;
  /// Its position in Topology::streams.
  size_t def = 0;
  const Edge* edge;
  double tuples = 0;
  /// Tuples a second at the target.
  double rate = 0;
  /// The part of it that each receiving task got.
  std::vector<double> task_shares;
  size_t key_width = 0;
  KeyShares keys;
};

/// A stretch of time in which no generator changes its rate.
struct Moment {
  double seconds = 0;
  /// By stage; 0 for bolts.
  std::vector<double> rates;
};

/// What the sources outside the topology, such as Kafka, offered until the run was stopped.
struct Offer {
  /// Tuples a second: those that the spouts got to emit, and those that came new.
  double reached = 0;
  double arriving = 0;
  /// The tuples that still waited.
  double backlog = 0;
};

/// What one run shows of a topology, scaled to a target rate.
struct Workload {
  const Topology* topology;
  const Plan* plan;
  std::vector<Stage> stages;
  /// In the order of their receivers.
  std::vector<Flow> flows;
  /// The phases of the generators as written. Empty if none has any.
  std::vector<Moment> schedule;
  /// Tuples a second from the spouts: at the peak of the schedule, or else what they were offered over the
  /// run.
  double peak = 0;
  double target = 0;
  Offer offer;
  /// Every generator got to the end of its phases.
  bool complete = true;

  double schedule_seconds() const;
};

/// The target is `rate`, or else the peak.
Workload measure(const Topology& topology, const Plan& plan, const Traffic& traffic, const RunStats& stats,
                 std::optional<double> rate);

}  // namespace storm
