#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/units.h"
#include "engine/config/class_path.h"
#include "engine/config/dry_run.h"
#include "engine/config/java_object.h"
#include "engine/config/node.h"

namespace storm {

struct LoadedGrouping;
struct OperatorSpec;

/// The most tasks that one topology may have.
constexpr int64_t kMostTasks = 10'000;

/// Flux's keys of a component that are for Storm's scheduler.
inline constexpr std::array kResourceLoads = {"onHeapMemoryLoad", "offHeapMemoryLoad", "cpuLoad"};

inline const std::vector<std::string>& topology_keys() {
  static const std::vector<std::string> kKeys = {"name",  "config",  "includes",    "components",    "spouts",
                                                 "bolts", "streams", "workerHooks", "topologySource"};
  return kKeys;
}

/// Names stay Nodes, so that a mistake found in planning is shown at its place.
struct ComponentDef {
  bool is_spout = false;
  Node id;
  /// Null if it is missing or malformed, which has been reported, or until a Java class is translated.
  Node type;
  std::optional<JavaObject> java;
  /// Takes the place of both if the class has been loaded.
  std::shared_ptr<const OperatorSpec> loaded;
  /// Always a map.
  Node options;
  size_t executors = 1;
  /// Its parallelism is `auto`, and so is never more than its tasks.
  bool is_auto = false;
  size_t tasks = 1;
  std::optional<Duration> tick;
  Duration cost{};
  /// Where its relative paths start.
  std::string folder;
  /// What its Java class calls the fields of its first stream, if that differs from the operator.
  std::vector<std::string> field_names;
  /// The whole entry as written.
  Node written;
};

struct GroupingDef {
  /// Absent if the plan is to choose it.
  std::optional<Node> type;
  /// The stream of the sender that is read; absent for `default`.
  std::optional<Node> stream;
  std::optional<Node> args;
  /// Of a custom grouping.
  std::optional<Node> name;
  std::optional<Node> lua;
  std::optional<JavaObject> java;
  /// Takes its place if the class has been loaded.
  std::shared_ptr<const LoadedGrouping> loaded;
  Place place;
};

struct StreamDef {
  Node from;
  Node to;
  GroupingDef grouping;
  /// The place of `combine`, if it is true.
  std::optional<Place> combine;
  std::string label;
  Place place;
  Node written;
};

struct Config {
  size_t workers = 1;
  /// The tuples that may wait for an executor.
  size_t receive_buffer_size = 32'768;
  /// The most tuples that travel together.
  size_t batch_size = 16'384;
  /// The period of tick tuples for components that give none of their own; 0 for no ticks.
  size_t tick_seconds = 0;
  /// The tracked tuples that a spout task may have under way, if that is limited.
  size_t max_spout_pending = SIZE_MAX;
  size_t message_timeout_seconds = 30;
  size_t subprocess_timeout_seconds = 30;
  /// Every key as written, for components that are handed the configuration.
  Node written;
};

/// A topology file as written: each part has the right shape, but none is checked against another.
struct Topology {
  std::string name;
  /// Of the file; relative paths start here.
  std::string folder;
  /// All that it was loaded from, includes and properties too.
  std::vector<std::string> files;
  Config config;
  std::vector<ComponentDef> components;
  std::vector<StreamDef> streams;
  /// Flux's `components`, `workerHooks` and `topologySource`, but for what has been loaded.
  std::vector<JavaObject> java_arguments;
  std::vector<JavaObject> java_hooks;
  std::optional<JavaObject> java_source;
  ClassPath class_path;
  Place place;
  DryRun dry_run = DryRun::No;
};

}  // namespace storm
