#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/tuple/bytes.h"

namespace storm {

/// The folders other than its own that a log may be rotated into, as by logrotate's `olddir`. Logs are given
/// by their homes.
class OldDirs {
 public:
  using Folders = std::vector<std::filesystem::path>;

  /// Relative ones start from the folder of each log.
  explicit OldDirs(std::vector<std::string> stated) : stated_(std::move(stated)) {}

  /// Those where a file's name is enough to tell that it is a rotation: the stated ones, those that a log of
  /// its folder has been found in, and the subfolders of that.
  Folders likely(const std::string& home) const;
  /// Those where it takes the file's content: the ones next to the log's folder.
  Folders possible(const std::string& home) const;

  /// Notes where a file of the log has been found.
  void learn(const std::string& home, const std::string& path);

  /// An optional last part of a task's state.
  void save(ByteWriter& state) const;
  void restore(ByteReader& state);

 private:
  std::vector<std::string> stated_;
  /// By the folder of the logs.
  std::map<std::string, std::set<std::string>> learned_;
};

}  // namespace storm
