#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/config/dry_run.h"
#include "engine/config/node.h"

namespace storm {

/// What `parallelism: auto` stands for where no threads of this machine run the tasks.
constexpr size_t kFixedAutoParallelism = 4;

/// All that a topology's document is made from, so that it can be loaded again.
struct DocumentSource {
  std::string path;
  /// Each `--set`, in order.
  std::vector<std::string> overrides;
  /// Files of properties; of a key in several, the last counts.
  std::vector<std::string> properties;
  /// Where the paths of those files start, if not in the working directory.
  std::string working_folder;
  /// Each `--classpath`.
  std::vector<std::string> class_paths;
  DryRun dry_run = DryRun::No;
  size_t auto_parallelism = kFixedAutoParallelism;
};

/// The document with its placeholders replaced, its includes merged in, its chain completed and then each
/// `--set` applied. It stands alone: written out in the folder of `path`, with each `${` as `$${`, it is the
/// same topology. Nothing if one of the files is unusable. The path of each is added to `files`, if that is
/// given.
std::optional<Node> load_document(const DocumentSource& source, Diagnostics& diagnostics,
                                  std::vector<std::string>* files = nullptr);

}  // namespace storm
