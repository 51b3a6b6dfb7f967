#pragma once

#include <span>
#include <string>
#include <vector>

namespace storm {

constexpr double kMostMeasuredTasks = 100'000;

/// Rates are tuples a second, and leave out Storm's own streams.
struct MeasuredComponent {
  struct Input {
    std::string from;
    std::string stream;
    double executed = 0;
  };

  struct Output {
    std::string stream;
    double emitted = 0;
  };

  struct Executor {
    size_t first_task = 0;
    size_t tasks = 1;
    /// The share of time that it has spent executing.
    double capacity = 0;
    double executed = 0;
  };

  std::string id;
  bool is_spout = false;
  size_t executors = 1;
  size_t tasks = 1;
  double emitted = 0;
  double executed = 0;
  /// The seconds that a tuple takes.
  double latency = 0;
  /// Of its busiest executor.
  double capacity = 0;

  /// The rest is from its own reply, if there is one.
  bool has_reply = false;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  /// In the order of their tasks.
  std::vector<Executor> by_executor;

  double emitted_on(const std::string& stream) const;
};

/// What Storm has measured of a running topology.
struct ProductionFigures {
  std::string name;
  /// The time over which it was measured.
  double seconds = 0;
  bool is_since_start = false;
  std::vector<MeasuredComponent> components;

  /// Null if there is none.
  const MeasuredComponent* find(const std::string& id) const;
};

struct SavedReplies {
  std::string path;
  /// Replies of Storm's REST API, one after another or in a list.
  std::string text;
};

/// Throws a UsageError unless they are the reply for one topology, and any of those for its components.
ProductionFigures read_figures(std::span<const SavedReplies> files);

}  // namespace storm
