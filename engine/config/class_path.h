#pragma once

#include <string>
#include <vector>

namespace storm {

/// Where the Java classes of a topology come from.
struct ClassPath {
  /// Jars and folders, with absolute paths. Without any, no class is loaded.
  std::vector<std::string> entries;
  /// In place of java_parts_folder, unless it is empty.
  std::string parts_folder;
  /// What a JVM has said of the topology's classes, if that is known. None is then started before a task
  /// needs it.
  std::string answer;
};

}  // namespace storm
