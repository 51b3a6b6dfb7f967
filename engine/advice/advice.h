#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/advice/traffic.h"
#include "engine/stats/stats.h"

namespace storm {

struct Goal {
  /// Tuples a second from the spouts. By default the generators' peak, or else what the run reached and what
  /// waited for it.
  std::optional<double> rate;
  /// The capacity that no executor is to pass.
  double utilization = 0.7;
};

/// How the measured run was made.
struct RunConditions {
  RunSettings settings;
  bool simulated = false;
  Duration hop{};
  /// Those that a real run could use.
  size_t cores = 1;
  /// The check may run the operators again, which takes longer than their stand-ins do.
  bool may_replay = true;
};

struct HotKey {
  Key key;
  double share = 0;
  /// The tuples a second into the bolt at which this key alone fills an executor.
  double ceiling = 0;
};

struct Finding {
  enum class Kind : uint8_t { Bottleneck, HotKey, LocalOverload, TooFewTasks, CpuBound };

  Kind kind;
  std::string component;
  std::string message;
  std::optional<HotKey> hot;
};

struct Advice {
  enum class Outcome : uint8_t {
    Holds,
    /// The proposal is the nearest to the goal that there is.
    FallsShort,
    /// The proposal passes the limits of a topology.
    TooLarge,
    /// The run shows too little, and there is no proposal.
    Unjudged,
  };

  struct Size {
    std::string id;
    size_t executors;
    size_t tasks;
  };

  Outcome outcome = Outcome::Unjudged;
  /// Of every component. Ids are as written, here and in the findings, so they show no placeholder's value.
  std::vector<Size> sizes;
  std::vector<Finding> findings;
  /// All of it in plain text, with users' names made printable. The last says what the outcome is.
  std::vector<std::string> paragraphs;
};

/// Watches one run, and then advises on it. What it is made from must outlive it.
class Adviser {
 public:
  Adviser(const Topology& topology, const Plan& plan, const Registry& registry)
      : topology_(topology), plan_(plan), registry_(registry), traffic_(plan) {}

  /// For LocalOptions::on_rows.
  std::function<void(const Envelope&)> watcher() {
    return [this](const Envelope& envelope) { traffic_.see(envelope); };
  }

  /// Simulates its proposal, which reads and writes nothing. If given the document that the topology was
  /// read from, it makes the proposed changes there.
  Advice advise(const RunStats& stats, const RunConditions& conditions, const Goal& goal = {},
                Node* document = nullptr) const;

 private:
  const Topology& topology_;
  const Plan& plan_;
  const Registry& registry_;
  Traffic traffic_;
};

/// The document that `advise --json` prints.
std::string advice_json(const Advice& advice);

}  // namespace storm
