#pragma once

#include <filesystem>
#include <set>

#include "cli/invocation/load.h"
#include "engine/cluster/job.h"

namespace storm {

/// The files that `--ship` puts in the jar. Among its resources, each lies under `shipped` by its whole path.
class Shipment {
 public:
  /// Of files and folders. Throws a RunError if one is missing or they are too large.
  explicit Shipment(std::span<const std::string> paths);

  /// Has readers take their files from there if all are shipped, and children start there if anything in
  /// their folder is.
  void redirect(cluster::Job& job, const LoadedTopology& loaded) const;
  void link_into(const std::filesystem::path& resources) const;

 private:
  void redirect(InputPath& input) const;

  std::set<std::filesystem::path> files_;
};

}  // namespace storm
