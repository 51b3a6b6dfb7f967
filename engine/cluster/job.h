#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "engine/plan/plan.h"

namespace storm::cluster {

/// The folder that `--state` names.
struct SharedFolder {
  /// The note in it by which a worker knows that it sees the same folder as `submit` did.
  static constexpr const char* kIdentityNote = "identity";

  std::string path;
  std::string identity;
};

/// All that a submitted run is made from. It travels in the jar with the program that wrote it, so its bytes
/// need no version. Paths are absolute, or else of shipped files and start at the jar's resources.
struct Job {
  /// The topology's resolved document, under the path of its file.
  SourceText topology;
  RunSettings settings;
  std::optional<Duration> duration;
  Duration checkpoint_interval{};
  /// Absent if the checkpoints are in Storm's blob store.
  std::optional<SharedFolder> folder;
  /// The ids of the components that forget what an earlier run has saved.
  std::set<std::string> resets;
  /// By id: the tasks of each component, which may be those of a checkpoint.
  std::map<std::string, int64_t> tasks;
  /// By id: where a child starts whose folder is shipped.
  std::map<std::string, std::string> shipped_folders;
  ClassPath class_path;

  std::string bytes() const;
  /// `resources` is where the jar's are on this machine.
  static Job read(std::string_view bytes, const std::string& resources);

  /// The same wherever it is made. Throws a RunError with the mistakes, such as a file that is not there.
  Plan plan(const Registry& registry) const;
};

}  // namespace storm::cluster
