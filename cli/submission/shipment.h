#pragma once

#include <filesystem>
#include <set>

#include "cli/invocation/load.h"
#include "engine/cluster/job.h"

namespace storm {

/// The files that `--ship` and `--classpath` put in the jar. Among its resources, each lies under `shipped`
/// by its whole path.
class Shipment {
 public:
  /// Of files and folders. Throws a RunError if one is missing or they are too large.
  Shipment(std::span<const std::string> paths, ClassPath class_path);

  /// Has readers take their files from there if all are shipped, and children start there if anything in
  /// their folder is.
  void redirect(cluster::Job& job, const LoadedTopology& loaded) const;
  void link_into(const std::filesystem::path& resources) const;

 private:
  void add(const std::string& path);
  void redirect(InputPath& input) const;

  /// Of `--ship`.
  std::set<std::filesystem::path> files_;
  /// Those, and the files of the class path and of the Java parts.
  std::set<std::filesystem::path> all_files_;
  uintmax_t bytes_ = 0;
  ClassPath class_path_;
};

}  // namespace storm
