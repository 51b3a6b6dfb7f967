#include "engine/base/machine.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

#include "engine/base/text.h"

namespace storm {
namespace {

/// The least that a cgroup or one above it has in this file. A container sees its own group at the root.
size_t least_limit(const std::filesystem::path& root, std::filesystem::path group, const char* file) {
  size_t least = SIZE_MAX;
  for (bool at_root = false; !at_root; group = group.parent_path()) {
    at_root = !group.has_relative_path();
    if (size_t limit = 0; std::ifstream(root / group.relative_path() / file) >> limit)
      least = std::min(least, limit);
  }
  return least;
}

size_t measure_memory() {
  auto bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    std::string_view group = std::string_view(line).substr(line.find(':') + 1);
    if (take_prefix(group, ":")) {
      bytes = std::min(bytes, least_limit("/sys/fs/cgroup", group, "memory.max"));
    } else if (take_prefix(group, "memory:")) {
      bytes = std::min(bytes, least_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return bytes;
}

}  // namespace

size_t usable_memory() {
  static const size_t kBytes = measure_memory();
  return kBytes;
}

}  // namespace storm
